//! How often a client may do something.

use std::time::Duration;

pub(crate) const NAME_CHANGES: RateLimit = RateLimit::new(0.2, 3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RateLimit {
    per_second: f64,
    burst: f64,
}

impl RateLimit {
    /// `burst` calls at once, and `per_second` in the long run.
    pub const fn new(per_second: f32, burst: u32) -> Self {
        Self { per_second: per_second as f64, burst: burst as f64 }
    }

    pub fn lenient(self) -> Self {
        Self { burst: self.burst + 2.0 * self.per_second, ..self }
    }
}

/// A leaky bucket.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bucket {
    level: f64,
    at: Duration,
}

impl Bucket {
    pub fn admit(&mut self, count: usize, limit: RateLimit, now: Duration) -> bool {
        self.level = (self.level - now.saturating_sub(self.at).as_secs_f64() * limit.per_second).max(0.0);
        self.at = self.at.max(now);
        let admitted = self.level + count as f64 <= limit.burst;
        self.level += if admitted { count as f64 } else { 0.0 };
        admitted
    }
}
