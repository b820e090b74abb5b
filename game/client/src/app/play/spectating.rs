//! A spectator's way into the match, and what the server is told of their camera.

use crate::frame::Frame;
use crate::hud::Offer;
use crate::input::{Action, Bindings, Labels};
use crate::menu::Seating;
use crate::screen::Screen;
use crate::watcher::{Framing, Reminder};
use cinderkeep_engine::{Area, Client};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_sim::tuning::sight::MARGIN_TILES;

#[derive(Default)]
pub struct Spectating {
    reminder: Reminder,
    has_asked: bool,
}

impl Spectating {
    /// Call once a frame. While the client is spectating, gives `frame` a watcher's keys and the offer of a seat.
    pub fn tend(
        &mut self,
        (client, screen): (&mut Client<Cinderkeep>, &mut Screen),
        (keys, labels): (&Bindings, &Labels),
        frame: &mut Frame,
    ) {
        if let Some(refusal) = client.poll_seat_refusal() {
            tracing::info!("no change of seats: {refusal}");
            screen.note_failure(
                if client.is_spectating() { "Cannot join" } else { "Cannot spectate" },
                refusal,
            );
            self.has_asked = false;
        }
        if !client.is_spectating() {
            return *self = Self::default();
        }
        if frame.intent.grab.pressed && !self.has_asked {
            self.ask(client);
        }
        // A request is lost with its connection.
        self.has_asked &= !client.is_reconnecting();
        frame.hints.controls = keys.watching_summary(false, labels);
        frame.hints.opacity = self.reminder.advance(&frame.intent, frame.step().as_secs_f32());
        frame.hints.offer = Some(match self.has_asked {
            true => Offer::Asked,
            false => Offer::Seats {
                free: client.free_seats(),
                key: Some(keys.names(&[Action::Grab], labels))
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| labels.menu()),
            },
        });
    }

    pub fn ask(&mut self, client: &mut Client<Cinderkeep>) {
        client.take_seat();
        self.has_asked = true;
    }
}

pub fn seating(client: &Client<Cinderkeep>) -> Seating {
    match client.is_spectating() {
        true => Seating::Spectating { free_seats: client.free_seats() },
        false => Seating::Seated,
    }
}

/// Tells the server what a spectator's camera shows. It knows a player's sight.
pub fn report_view(client: &mut Client<Cinderkeep>, framing: Framing, screen: &Screen) {
    match framing {
        Framing::Player(_) => {}
        Framing::Following(player) => client.watch_player(player),
        Framing::Free(_) => {
            let Some((min, max)) = screen.projection().map(|it| it.bounds()) else { return };
            // A free camera flies as fast sideways as anyone falls.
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
        let mut spectating = Spectating::default();
        spectating.ask(sandbox.client_mut(client));
        let is_waiting = [false, true].map(|is_lost| {
            is_lost.then(|| sandbox.lose_connection(client));
            let mut frame = Frame::default();
            spectating.tend(
                (sandbox.client_mut(client), &mut Screen::new()),
                (&Bindings::default(), &Labels::default()),
                &mut frame,
            );
            frame.hints.offer == Some(Offer::Asked)
        });
        assert_eq!(is_waiting, [true, false]);
    }
}
