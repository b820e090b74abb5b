//! Times short pieces of work.

use std::time::Instant;

/// The time that `share` of `times` are within, or 0 if there are none.
pub fn quantile(times: &mut [f64], share: f64) -> f64 {
    times.sort_by(f64::total_cmp);
    let index = (times.len().saturating_sub(1) as f64 * share).round() as usize;
    times.get(index).copied().unwrap_or_default()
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
