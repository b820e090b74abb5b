//! Measures a WebSocket's round trip by its pings, and notices when it has stalled.
//!
//! TCP delivers everything, however late, and a proxy's buffers hide that from the socket. A ping queues behind the
//! snapshots and the browser answers it by itself, so an overdue pong shows a stall anywhere on the path.

use std::collections::VecDeque;
use std::time::Duration;

pub(super) const PING_INTERVAL: Duration = Duration::from_millis(100);
/// A pong that is this much later than usual shows a stall.
const STALL: Duration = Duration::from_millis(150);
const MAX_UNANSWERED: usize = 32;
/// How much the usual round trip may rise with each pong, so that it follows a change of route.
const BASELINE_DRIFT: Duration = Duration::from_millis(5);
const FIRST_BASELINE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Pings {
    /// When each was sent, which is also its payload.
    unanswered: VecDeque<Duration>,
    baseline: Option<Duration>,
    pub round_trip: Duration,
}

impl Pings {
    /// The payload of a new ping, unless too many are under way.
    pub fn start(&mut self, now: Duration) -> Option<[u8; 4]> {
        (self.unanswered.len() < MAX_UNANSWERED).then(|| {
            self.unanswered.push_back(now);
            payload(now)
        })
    }

    /// A browser may answer only the latest ping, so a pong answers the earlier ones too.
    pub fn handle_pong(&mut self, pong: &[u8], now: Duration) {
        let Some(index) = self.unanswered.iter().position(|&it| payload(it) == pong) else { return };
        let sample = now.saturating_sub(self.unanswered[index]);
        self.unanswered.drain(..=index);
        self.round_trip = if self.baseline.is_some() { (self.round_trip * 7 + sample) / 8 } else { sample };
        self.baseline = Some(self.baseline.map_or(sample, |it| sample.min(it + BASELINE_DRIFT)));
    }

    pub fn is_stalled(&self, now: Duration) -> bool {
        self.unanswered
            .front()
            .is_some_and(|&sent| now > sent + self.baseline.unwrap_or(FIRST_BASELINE) + STALL)
    }
}

fn payload(sent_at: Duration) -> [u8; 4] {
    (sent_at.as_millis() as u32).to_be_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_stall_begins_when_a_pong_is_overdue_and_ends_with_the_pong_of_a_recent_ping() {
        let mut pings = Pings::default();
        let first = pings.start(ms(0)).unwrap();
        pings.handle_pong(&first, ms(200));
        let sent = [1_000, 1_100, 2_000].map(|at| pings.start(ms(at)).unwrap());
        assert_eq!([1_340, 1_360].map(|at| pings.is_stalled(ms(at))), [false, true]);
        pings.handle_pong(b"junk", ms(2_100));
        pings.handle_pong(&sent[0], ms(2_100));
        assert!(pings.is_stalled(ms(2_100)));
        pings.handle_pong(&sent[2], ms(2_200));
        assert!(!pings.is_stalled(ms(9_000)));
    }

    #[test]
    fn a_path_that_has_become_longer_stops_counting_as_stalled() {
        let mut pings = Pings::default();
        let stalled = (0..100).map(|second| {
            let (ping, trip) = (pings.start(ms(1_000 * second)).unwrap(), if second == 0 { 20 } else { 300 });
            let is_stalled = pings.is_stalled(ms(1_000 * second + trip));
            pings.handle_pong(&ping, ms(1_000 * second + trip));
            is_stalled
        });
        assert_eq!(stalled.filter(|&it| it).count(), 26);
    }
}
