//! Whether a client plays or spectates, and what the server has said about its seat.

use crate::wire::control::ControlMessage;
use crate::wire::spectating::{SeatLoss, SeatRefusal, SpectatorTarget};
use std::time::Duration;

/// A camera moves every frame, but the server is told the spectator target at most this often.
const TARGET_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct SeatStatus {
    pub is_spectator: bool,
    pub free_seats: u32,
    /// The newest refusal, until the game polls it.
    pub refusal: Option<SeatRefusal>,
    /// Why the server made this client a spectator, for as long as it is one.
    pub loss: Option<SeatLoss>,
    pub inactivity_warning: Option<u32>,
    pub next_activity_at: Duration,
    sent_target: SpectatorTarget,
    next_target_at: Duration,
}

impl SeatStatus {
    pub fn new(is_spectator: bool) -> Self {
        Self { is_spectator, ..Self::default() }
    }

    /// A message with `target`, if that has changed and the interval has passed.
    pub fn poll_target(&mut self, target: SpectatorTarget, now: Duration) -> Option<ControlMessage> {
        (self.is_spectator && target != self.sent_target && now >= self.next_target_at).then(|| {
            (self.sent_target, self.next_target_at) = (target, now + TARGET_INTERVAL);
            ControlMessage::SpectatorTarget(target)
        })
    }
}
