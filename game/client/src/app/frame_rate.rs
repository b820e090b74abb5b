use std::time::Duration;

const PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, Default, PartialEq)]
pub struct FrameRate {
    frames: u32,
    elapsed: Duration,
    slowest: Duration,
}

impl FrameRate {
    /// Call once a frame, with the time since the last one.
    pub fn log(&mut self, interval: Duration) {
        if let Some(Self { frames, elapsed, slowest }) = self.count(interval) {
            let [ms, slowest_ms] = [elapsed, slowest].map(|it| it.as_secs_f32() * 1000.0);
            tracing::debug!("drew {frames} frames in {ms:.1} ms, the slowest in {slowest_ms:.1} ms");
        }
    }

    /// Returns the period's totals if this frame completes one.
    fn count(&mut self, interval: Duration) -> Option<Self> {
        self.frames += 1;
        self.elapsed += interval;
        self.slowest = self.slowest.max(interval);
        (self.elapsed >= PERIOD).then(|| std::mem::take(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_counts_in_one_period_and_a_slow_one_marks_only_its_own() {
        let (mut rate, ms) = (FrameRate::default(), Duration::from_millis);
        let periods: Vec<_> =
            [400, 700, 250, 250, 250, 250, 10].into_iter().filter_map(|it| rate.count(ms(it))).collect();
        let period = |frames, all, slowest| FrameRate { frames, elapsed: ms(all), slowest: ms(slowest) };
        assert_eq!(periods, [period(2, 1100, 700), period(4, 1000, 250)]);
    }
}
