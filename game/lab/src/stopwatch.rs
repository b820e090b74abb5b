//! Times of short pieces of work.

use std::time::Instant;

/// In milliseconds.
#[derive(Default)]
pub struct Timings(Vec<f64>);

impl Timings {
    pub fn add(&mut self, milliseconds: f64) {
        self.0.push(milliseconds);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The time that `share` of them are within, or 0 if there are none.
    pub fn quantile(&mut self, share: f64) -> f64 {
        self.0.sort_by(f64::total_cmp);
        let index = (self.0.len().saturating_sub(1) as f64 * share).round() as usize;
        self.0.get(index).copied().unwrap_or_default()
    }
}

/// The milliseconds that `work` takes. The soak's counting of allocations is off meanwhile.
pub fn time(work: impl FnOnce()) -> f64 {
    let mut milliseconds = 0.0;
    allocation_counter::opt_out(|| {
        let began = Instant::now();
        work();
        milliseconds = began.elapsed().as_secs_f64() * 1e3;
    });
    milliseconds
}
