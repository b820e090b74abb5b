//! Lets a spectator ask for a seat, and tells the server what their camera shows.

use crate::app::frame_context::FrameContext;
use crate::app::screen::Screen;
use crate::app::spectator_camera::{CameraTarget, HintTimer};
use crate::input::{Action, Bindings, Labels};
use crate::ui::hud::SeatOffer;
use crate::ui::menu::SeatMenuState;
use cinderkeep_engine::{Area, Client};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_sim::tuning::view::MARGIN_TILES;

#[derive(Default)]
pub struct SpectatorState {
    hint_timer: HintTimer,
    has_requested_seat: bool,
}

impl SpectatorState {
    /// Call once a frame. While the client is spectating, adds the spectator's key hints and the seat offer to `frame`.
    pub fn update(
        &mut self,
        (client, screen): (&mut Client<Cinderkeep>, &mut Screen),
        (keys, labels): (&Bindings, &Labels),
        frame: &mut FrameContext,
    ) {
        if let Some(refusal) = client.poll_seat_refusal() {
            tracing::info!("no change of seats: {refusal}");
            let what = if client.is_spectating() { "Cannot join" } else { "Cannot spectate" };
            screen.hud.note_failure(what, refusal);
            self.has_requested_seat = false;
        }
        if !client.is_spectating() {
            return *self = Self::default();
        }
        if frame.intent.grab.pressed && !self.has_requested_seat {
            self.request_seat(client);
        }
        // A request is lost with its connection.
        self.has_requested_seat &= !client.is_reconnecting();
        frame.hints.controls = keys.spectator_summary(false, labels);
        frame.hints.opacity = self.hint_timer.advance(&frame.intent, frame.step().as_secs_f32());
        frame.hints.offer = Some(match self.has_requested_seat {
            true => SeatOffer::Asked,
            false => SeatOffer::Seats {
                free: client.free_seats(),
                key: Some(keys.names(&[Action::Grab], labels))
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| labels.menu()),
            },
        });
    }

    pub fn request_seat(&mut self, client: &mut Client<Cinderkeep>) {
        client.take_seat();
        self.has_requested_seat = true;
    }
}

pub fn seat_status(client: &Client<Cinderkeep>) -> SeatMenuState {
    match client.is_spectating() {
        true => SeatMenuState::Spectating { free_seats: client.free_seats() },
        false => SeatMenuState::Seated,
    }
}

/// Tells the server what a spectator's camera shows. The server works out a player's view by itself.
pub fn report_view(client: &mut Client<Cinderkeep>, target: CameraTarget, screen: &Screen) {
    match target {
        CameraTarget::Player(_) => {}
        CameraTarget::Following(player) => client.watch_player(player),
        CameraTarget::Free(_) => {
            let Some((min, max)) = screen.projection().map(|it| it.bounds()) else { return };
            // A free camera moves sideways as fast as a character falls, so use the larger margin on both axes.
            let margin = MARGIN_TILES.max_element();
            client.watch_area(Some(Area::spanning(min - margin, max + margin)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
    use std::time::Duration;

    #[test]
    fn a_seat_is_offered_again_when_the_request_for_it_is_lost_with_the_connection() {
        let mut sandbox = Sandbox::new(cinderkeep_host::MatchSettings::default().start().unwrap(), 1);
        sandbox.server_mut().issue_tickets([1; 32]);
        let client = sandbox.join(JoinRequest::new("Ada").spectating(true), LinkProfile::default());
        sandbox.run(Duration::from_secs(1), |_, _| Default::default());
        let mut spectating = SpectatorState::default();
        spectating.request_seat(sandbox.client_mut(client));
        let is_waiting = [false, true].map(|is_lost| {
            is_lost.then(|| sandbox.lose_connection(client));
            let mut frame = FrameContext::default();
            spectating.update(
                (sandbox.client_mut(client), &mut Screen::new()),
                (&Bindings::default(), &Labels::default()),
                &mut frame,
            );
            frame.hints.offer == Some(SeatOffer::Asked)
        });
        assert_eq!(is_waiting, [true, false]);
    }
}
