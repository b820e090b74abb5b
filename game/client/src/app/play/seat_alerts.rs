//! Reports the player's activity to the server, and warns the player when inactivity threatens or has cost their seat.

use crate::common::text::capitalised;
use crate::input::Intent;
use crate::ui::hud::Alert;
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::Cinderkeep;
use std::time::Duration;

/// How long the loss of a seat stays on screen once the player is back to read it.
const READING_TIME: Duration = Duration::from_secs(6);

#[derive(Default)]
pub struct SeatAlerts {
    /// The cursor and the right stick.
    aim: (Vec2, Option<Vec2>),
    /// Time since the player's first input after the seat was lost.
    read_for: Option<Duration>,
}

impl SeatAlerts {
    /// Call once a frame, with all that the player did, in a menu too.
    pub fn update(
        &mut self,
        client: &mut Client<Cinderkeep>,
        intent: &Intent,
        step: Duration,
    ) -> Option<Alert> {
        let aim = (intent.cursor, intent.stick_aim);
        let is_active = std::mem::replace(&mut self.aim, aim) != aim || intent.pressed.is_some();
        if is_active && !client.is_spectating() {
            client.report_activity();
        }
        let loss = client.seat_loss();
        let read_for = self.read_for.map(|it| it + step).or(is_active.then_some(Duration::ZERO));
        self.read_for = read_for.filter(|_| loss.is_some());
        match client.inactivity_warning() {
            Some(left) => Some(Alert {
                headline: "Still there?",
                detail: format!("Move within {} s to keep your seat", left.as_secs()),
            }),
            None => loss
                .filter(|_| self.read_for.is_none_or(|it| it < READING_TIME))
                .map(|reason| Alert { headline: "You are spectating", detail: capitalised(&reason) }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::test_matches::joining;

    use cinderkeep_host::MatchSettings;

    /// The sequence of headlines shown over `seconds`. `moves` says in which seconds the mouse moves.
    fn headlines(seconds: u32, moves: impl Fn(u32) -> bool) -> Vec<Option<&'static str>> {
        let mut settings = MatchSettings::default();
        (settings.server.max_players, settings.server.inactivity_limit) = (1, Some(Duration::from_secs(10)));
        let (mut sandbox, client) = joining(settings, "Ada");
        let (mut alerts, mut intent, mut seen) = (SeatAlerts::default(), Intent::default(), Vec::new());
        for second in 0..seconds {
            sandbox.run(Duration::from_secs(1), |_, _| Default::default());
            intent.cursor.x += f32::from(moves(second));
            let alert = alerts.update(sandbox.client_mut(client), &intent, Duration::from_secs(1));
            seen.push(alert.map(|it| it.headline));
        }
        seen.dedup();
        seen
    }

    #[test]
    fn a_player_who_only_aims_is_left_alone() {
        assert_eq!(headlines(30, |_| true), [None]);
    }

    #[test]
    fn a_lost_seat_is_shown_until_the_player_is_back_to_read_it() {
        let shown = [None, Some("Still there?"), Some("You are spectating")];
        assert_eq!(headlines(40, |_| false), shown);
        assert_eq!(headlines(40, |second| second == 30), [&shown[..], &[None]].concat());
    }
}
