//! How long a player has kept the others waiting, under the netcodes that wait.

use crate::TickRate;

/// For each tick that is played, a player may stall the match for this many. So a slow link may
/// bring it down to a quarter of its speed.
const ALLOWED_PER_TICK: u32 = 3;
/// A longer pause is a freeze, which counts [`FREEZE_WEIGHT`] times: freezes may take a quarter of the time.
const FREEZE_SECONDS: f32 = 0.5;
const FREEZE_WEIGHT: u32 = 9;
/// Allows one freeze as long as the time-out for missing input, and half of another.
const MAX_DEBT_SECONDS: u32 = 60;

#[derive(Default)]
pub(in crate::server) struct StallDebt {
    /// In weighted clock ticks.
    debt: u32,
    /// The clock ticks of the present pause.
    pause: u32,
}

impl StallDebt {
    /// Counts a clock tick in which others waited for this player. Returns whether that exceeds the limit.
    pub fn note_wait(&mut self, rate: TickRate) -> bool {
        self.pause += 1;
        self.debt += if self.pause > rate.ticks(FREEZE_SECONDS) { FREEZE_WEIGHT } else { 1 };
        self.debt > MAX_DEBT_SECONDS * rate.hz()
    }

    pub fn note_tick(&mut self) {
        (self.debt, self.pause) = (self.debt.saturating_sub(ALLOWED_PER_TICK), 0);
    }
}
