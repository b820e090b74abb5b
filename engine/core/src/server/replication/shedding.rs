//! What an overloaded server leaves out of its snapshots: first far objects, then whole snapshots.

/// Fewer snapshots a second would be unplayable.
const MIN_SNAPSHOT_HZ: u32 = 12;

/// What one client's snapshot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::server) enum Coverage {
    All,
    /// Of objects with interest by grid, only those in the middle of the view, whose sides are this fraction of its.
    Middle(f32),
    Nothing,
}

impl Coverage {
    /// Level 1 sends what is outside the middle half of the view in every second snapshot. Level 2 sends it in every
    /// fourth, and what is outside the middle quarter in every second. Each higher level also skips more snapshots.
    ///
    /// `number` counts snapshots from a start that differs between clients so that the ticks share the work.
    pub fn at(level: u32, number: u32, snapshot_hz: u32) -> Self {
        let period = level.saturating_sub(1).min(snapshot_hz / MIN_SNAPSHOT_HZ).max(1);
        match (level, number / period % 4) {
            _ if !number.is_multiple_of(period) => Self::Nothing,
            (0, _) | (_, 0) | (1, 2) => Self::All,
            (1, _) | (_, 2) => Self::Middle(0.5),
            _ => Self::Middle(0.25),
        }
    }
}
