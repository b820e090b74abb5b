//! How much of the others' time a player has cost, under the netcodes that wait.

use crate::TickRate;

/// For each tick that is played, a player may hold the match up for this many. So a slow link may
/// bring it down to a quarter of its speed.
const ALLOWED_PER_TICK: u32 = 3;
/// A longer pause is a freeze, which counts [`FREEZE_WEIGHT`] times: freezes may take a quarter of the time.
const FREEZE_SECONDS: f32 = 0.5;
const FREEZE_WEIGHT: u32 = 9;
/// Room for one freeze as long as the limit on idling, and half of another.
const MAX_DEBT_SECONDS: u32 = 60;

/// It belongs to the seat, so reconnecting does not clear it.
#[derive(Default)]
pub(in crate::server) struct StallDebt {
    /// In weighted beats.
    debt: u32,
    pause: u32,
}

impl StallDebt {
    /// Notes a beat in which others waited for this player, and says whether that was one too many.
    pub fn note_wait(&mut self, rate: TickRate) -> bool {
        self.pause += 1;
        self.debt += if self.pause > rate.ticks(FREEZE_SECONDS) { FREEZE_WEIGHT } else { 1 };
        self.debt > MAX_DEBT_SECONDS * rate.hz()
    }

    pub fn note_tick(&mut self) {
        (self.debt, self.pause) = (self.debt.saturating_sub(ALLOWED_PER_TICK), 0);
    }
}
