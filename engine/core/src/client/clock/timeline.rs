//! A timeline that follows a moving target.

/// How much faster or slower than real time a timeline may run.
const MAX_SLEW: f64 = 0.05;
/// Seconds to close most of a small gap to the target.
const SLEW_SECONDS: f64 = 0.25;
/// Past this many seconds a timeline jumps or waits, since slewing would take too long.
pub(crate) const JUMP_SECONDS: f64 = 0.1;

/// A position in the server's time, in seconds, that follows a target and never goes back.
#[derive(Default)]
pub(crate) struct Timeline(pub Option<f64>);

impl Timeline {
    /// Slews too gently to be seen, or jumps or waits when that would take too long.
    pub fn follow(&mut self, target: f64, elapsed: f64, limit: f64) {
        self.step(target, elapsed, limit, |position, gap| match gap.abs() > JUMP_SECONDS {
            true => target.max(position),
            false => position + elapsed * (1.0 + correction(gap, elapsed).clamp(-MAX_SLEW, MAX_SLEW)),
        });
    }

    /// Runs at half to twice real time and never jumps, so that every tick is passed in order.
    pub fn catch_up(&mut self, target: f64, elapsed: f64, limit: f64) {
        self.step(target, elapsed, limit, |position, gap| {
            position + elapsed * (1.0 + correction(gap, elapsed).clamp(-0.5, 1.0))
        });
    }

    fn step(&mut self, target: f64, elapsed: f64, limit: f64, next: impl Fn(f64, f64) -> f64) {
        let next = self.0.map_or(target, |position| next(position, target - (position + elapsed)));
        self.0 = Some(next.min(limit).max(self.0.unwrap_or(0.0)));
    }
}

fn correction(gap: f64, elapsed: f64) -> f64 {
    gap / SLEW_SECONDS.max(elapsed)
}
