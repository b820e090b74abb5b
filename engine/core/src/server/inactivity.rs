//! Frees the seats of players who have stopped playing.

use super::Server;
use super::standing::Presence;
use crate::input::{InputFrame, InputWords};
use crate::spectating::SeatLoss;
use crate::state::layout::{Layout, WordKind};
use crate::wire::aside::Aside;
use crate::{Game, PlayerId};

/// The least notice that a player gets, unless the limit itself is short.
const WARNING_SECONDS: u32 = 15;

#[derive(Default)]
pub(super) struct Inactivity {
    /// Only time in play counts, so a change of maps neither adds to it nor resets it.
    seconds: u32,
    /// The seconds that the player was last told they have left.
    warning: Option<u32>,
    /// The buttons and axes of the last input.
    controls: InputWords,
}

impl Inactivity {
    /// Whether a button or an axis has moved. A key that is stuck does not count, and nor do an input's other
    /// fields: a point to aim at moves with the camera.
    pub fn note_input(&mut self, frame: &InputFrame, layout: &Layout) -> bool {
        let is_control = |kind| matches!(kind, WordKind::Button | WordKind::Axis);
        let words = frame.words.iter().zip(&layout.words);
        let controls: InputWords =
            words.filter(|(_, it)| is_control(it.kind)).map(|(word, _)| *word).collect();
        let has_moved = !self.controls.is_empty() && controls != self.controls;
        self.controls = controls;
        has_moved
    }
}

impl<G: Game> Server<G> {
    pub(super) fn note_active(&mut self, player: PlayerId) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        seat.standing.inactivity.seconds = 0;
        if seat.standing.inactivity.warning.take().is_some() {
            self.outbox.push_back((seat.connection, seat.asides.pack(&Aside::InactivityWarning(None), true)));
        }
    }

    /// Runs once a second.
    pub(super) fn unseat_inactive_players(&mut self) {
        let Some(limit) = self.config.inactivity_limit else { return };
        let (limit, free_seats) = (limit.as_secs_f32().ceil() as u32, self.free_seats());
        let notice = WARNING_SECONDS.min(limit.div_ceil(2));
        let limit = if self.is_seat_wanted() { limit / 2 } else { limit };
        // While seats are free, it is not worth disturbing a lone player or disconnecting anyone.
        let is_lone = self.config.max_players - free_seats == 1;
        let is_tolerated = free_seats > 0 && (is_lone || !self.has_room_to_spectate());

        let mut overdue = Vec::new();
        for (player, seat) in &mut self.seats {
            if seat.standing.presence != Presence::Playing {
                continue;
            }
            let inactivity = &mut seat.standing.inactivity;
            inactivity.seconds = if is_tolerated { 0 } else { inactivity.seconds + 1 };
            let is_due = !is_tolerated && inactivity.seconds + notice >= limit;
            let warning = is_due.then(|| inactivity.warning.map_or(notice, |left| left.saturating_sub(1)));
            if warning == Some(0) {
                overdue.push(*player);
            } else if std::mem::replace(&mut inactivity.warning, warning) != warning {
                let aside = Aside::InactivityWarning(warning);
                self.outbox.push_back((seat.connection, seat.asides.pack(&aside, true)));
            }
        }
        overdue.into_iter().for_each(|player| self.unseat(player, SeatLoss::Inactive));
    }
}
