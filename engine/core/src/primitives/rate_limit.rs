//! Token buckets.

use std::time::Duration;

pub(crate) const NAME_CHANGES: RateLimit = RateLimit::new(0.2, 3);

/// A token bucket's refill rate and capacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateLimit {
    /// How long one token takes to come back.
    interval: Duration,
    /// How long an empty bucket takes to fill.
    capacity: Duration,
}

impl RateLimit {
    /// `burst` tokens at once, and `per_second` in the long run.
    pub const fn new(per_second: f32, burst: u32) -> Self {
        let interval = Duration::from_nanos((1e9 / per_second as f64) as u64);
        Self { interval, capacity: interval.saturating_mul(burst) }
    }

    /// `count` tokens in every `seconds`, and at once as many as come in `burst_seconds`.
    pub fn per(count: u32, seconds: u64, burst_seconds: u64) -> Self {
        let interval = Duration::from_secs(seconds) / count.max(1);
        Self { interval, capacity: Duration::from_secs(burst_seconds).max(interval) }
    }

    /// With two more seconds of burst, since the network bunches up what a client sent within its limit.
    pub(crate) fn lenient(self) -> Self {
        Self { capacity: self.capacity.saturating_add(Duration::from_secs(2)), ..self }
    }
}

/// A token bucket that starts full. It stores only the time at which it will be full again, as GCRA does.
#[derive(Clone, Copy, Debug, Default)]
pub struct TokenBucket {
    full_at: Duration,
}

impl TokenBucket {
    /// How long the bucket will take to fill.
    pub fn time_until_full(&self, now: Duration) -> Duration {
        self.full_at.saturating_sub(now)
    }

    /// How long until it holds `count` tokens, or `None` if it does now.
    pub fn wait(&self, count: usize, limit: RateLimit, now: Duration) -> Option<Duration> {
        // A full bucket pays for a request of more than its capacity, which could otherwise never pass.
        let cost = cost(count, limit).min(limit.capacity.max(limit.interval));
        let wait = self.time_until_full(now).saturating_add(cost).saturating_sub(limit.capacity);
        (!wait.is_zero()).then_some(wait)
    }

    /// Takes `count` tokens even if that overdraws the bucket.
    pub fn charge(&mut self, count: usize, limit: RateLimit, now: Duration) {
        self.full_at = self.full_at.max(now).saturating_add(cost(count, limit));
    }

    /// Takes `count` tokens if it holds them.
    ///
    /// # Errors
    /// The time until it will. A refusal takes nothing, so retrying never lengthens the wait.
    pub fn take(&mut self, count: usize, limit: RateLimit, now: Duration) -> Result<(), Duration> {
        self.wait(count, limit, now).map_or(Ok(()), Err)?;
        self.charge(count, limit, now);
        Ok(())
    }
}

fn cost(count: usize, limit: RateLimit) -> Duration {
    limit.interval.saturating_mul(u32::try_from(count).unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_client_at_128_hz_passes_even_when_ten_seconds_arrive_at_once() {
        let (limit, mut bucket) = (RateLimit::per(1000, 1, 2), TokenBucket::default());
        assert!((0..128 * 600).all(|tick| bucket.take(1, limit, SECOND * tick / 128).is_ok()));
        assert!((0..1280).all(|_| bucket.take(1, limit, SECOND * 610).is_ok()));
    }

    #[test]
    fn a_long_silence_allows_no_larger_burst() {
        let limit = RateLimit::per(1000, 1, 2);
        for (count, allowed) in [(1, 2000), (10, 200), (5000, 1)] {
            let mut bucket = TokenBucket::default();
            bucket.charge(1, limit, Duration::ZERO);
            assert_eq!(
                (0..10_000).filter(|_| bucket.take(count, limit, SECOND * 3600).is_ok()).count(),
                allowed
            );
        }
    }

    #[test]
    fn an_overdrawn_bucket_refuses_until_it_has_refilled() {
        let (limit, mut bucket) = (RateLimit::per(20, 60, 60), TokenBucket::default());
        bucket.charge(30, limit, Duration::ZERO);
        assert_eq!([(); 2].map(|()| bucket.take(1, limit, Duration::ZERO)), [Err(SECOND * 33); 2]);
        assert_eq!(bucket.take(1, limit, SECOND * 33), Ok(()));
    }

    #[test]
    fn a_burst_of_zero_passes_nothing() {
        assert!(TokenBucket::default().take(1, RateLimit::new(5.0, 0), SECOND).is_err());
    }
}
