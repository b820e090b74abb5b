//! How much one client may send.

use std::time::{Duration, Instant};

/// Each started kibibyte counts as a packet, and 1,000 packets a second are allowed: about eight
/// times what a client sends at the highest tick rate.
const PACKET_COST: Duration = Duration::from_millis(1);
const BYTES_PER_PACKET: usize = 1024;
/// Covers a link that holds back the longest outage's inputs and delivers them at once.
const BURST: Duration = Duration::from_secs(2);

pub(super) struct Allowance {
    /// When all that was sent will have been paid for.
    paid_at: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Self {
        Self { paid_at: now }
    }

    /// Counts a packet, and says whether the client is still within its allowance.
    pub fn spend(&mut self, now: Instant, bytes: usize) -> bool {
        let packets = bytes.div_ceil(BYTES_PER_PACKET).max(1) as u32;
        self.paid_at = self.paid_at.max(now) + PACKET_COST * packets;
        self.paid_at <= now + BURST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_at_128_hz_passes_even_when_ten_seconds_arrive_at_once() {
        let mut now = Instant::now();
        let mut allowance = Allowance::new(now);
        for _ in 0..128 * 600 {
            now += Duration::from_secs(1) / 128;
            assert!(allowance.spend(now, 200));
        }
        now += Duration::from_secs(10);
        assert!((0..1280).all(|_| allowance.spend(now, 200)));
    }

    #[test]
    fn a_long_silence_buys_no_larger_flood() {
        let start = Instant::now();
        for (bytes, allowed) in [(0, 2000), (10 * 1024, 200)] {
            let mut allowance = Allowance::new(start);
            let now = start + Duration::from_secs(3600);
            assert_eq!((0..10_000).filter(|_| allowance.spend(now, bytes)).count(), allowed);
        }
    }
}
