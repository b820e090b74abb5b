//! How often something may happen.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(super) struct Rate {
    /// How long one takes to pay off.
    cost: Duration,
    /// How much may be owed.
    burst: Duration,
}

impl Rate {
    /// `count` in every `seconds`, and as many as come in `burst_seconds` at once.
    pub fn new(count: u32, seconds: u64, burst_seconds: u64) -> Self {
        Self { cost: Duration::from_secs(seconds) / count.max(1), burst: Duration::from_secs(burst_seconds) }
    }
}

/// What is left of a [`Rate`]. It starts full.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    /// When all that was spent will have been paid for.
    paid_at: Option<Instant>,
}

impl Allowance {
    /// How long it will be until the allowance is full again.
    pub fn debt(&self, now: Instant) -> Duration {
        self.paid_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }

    /// How long it will be until `count` more fit, if they do not now.
    pub fn wait(&self, now: Instant, rate: Rate, count: u32) -> Option<Duration> {
        // More than a whole burst fits a full allowance, or it would never fit.
        let cost = rate.cost.saturating_mul(count).min(rate.burst);
        Some((self.debt(now) + cost).saturating_sub(rate.burst)).filter(|wait| !wait.is_zero())
    }

    /// Counts what has happened already, whether it fits or not.
    pub fn charge(&mut self, now: Instant, rate: Rate, count: u32) {
        self.paid_at = now.checked_add(self.debt(now) + rate.cost.saturating_mul(count)).or(self.paid_at);
    }

    /// Counts `count` if they fit. What is refused costs nothing, so asking again never lengthens the wait.
    pub fn spend(&mut self, now: Instant, rate: Rate, count: u32) -> Result<(), Duration> {
        self.wait(now, rate, count).map_or(Ok(()), Err)?;
        self.charge(now, rate, count);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_at_128_hz_passes_even_when_ten_seconds_arrive_at_once() {
        let (mut now, rate, mut allowance) = (Instant::now(), Rate::new(1000, 1, 2), Allowance::default());
        for _ in 0..128 * 600 {
            now += Duration::from_secs(1) / 128;
            assert!(allowance.spend(now, rate, 1).is_ok());
        }
        now += Duration::from_secs(10);
        assert!((0..1280).all(|_| allowance.spend(now, rate, 1).is_ok()));
    }

    #[test]
    fn a_long_silence_buys_no_larger_flood() {
        let (start, rate) = (Instant::now(), Rate::new(1000, 1, 2));
        for (count, allowed) in [(1, 2000), (10, 200), (5000, 1)] {
            let mut allowance = Allowance::default();
            allowance.charge(start, rate, 1);
            let now = start + Duration::from_secs(3600);
            assert_eq!((0..10_000).filter(|_| allowance.spend(now, rate, count).is_ok()).count(), allowed);
        }
    }

    #[test]
    fn what_was_charged_beyond_the_burst_is_waited_for() {
        let (now, rate, mut allowance) = (Instant::now(), Rate::new(20, 60, 60), Allowance::default());
        allowance.charge(now, rate, 30);
        let wait = Duration::from_secs(33);
        assert_eq!([(); 2].map(|()| allowance.spend(now, rate, 1)), [Err(wait); 2]);
        assert_eq!(allowance.spend(now + wait, rate, 1), Ok(()));
    }
}
