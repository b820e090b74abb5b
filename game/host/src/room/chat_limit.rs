//! Keeps a crowd's chat slow enough to read.

use std::time::Duration;

/// The time that a line is given.
const LINE_TIME: Duration = Duration::from_millis(500);
/// How far the room may be ahead of that pace. Those who have not spoken lately may go further, so that a few cannot
/// drown out the rest.
const BURST: Duration = Duration::from_secs(2);
const QUIET_PLAYERS_BURST: Duration = Duration::from_secs(5);
const QUIET_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct ChatLimit {
    busy_until: Duration,
}

impl ChatLimit {
    /// Whether someone who last `spoke_at` may speak `now`. If so, that is noted.
    pub fn admit(&mut self, spoke_at: &mut Option<Duration>, now: Duration) -> bool {
        let is_quiet = spoke_at.is_none_or(|at| now >= at + QUIET_TIME);
        let is_admitted = self.busy_until <= now + if is_quiet { QUIET_PLAYERS_BURST } else { BURST };
        if is_admitted {
            (self.busy_until, *spoke_at) = (self.busy_until.max(now) + LINE_TIME, Some(now));
        }
        is_admitted
    }
}
