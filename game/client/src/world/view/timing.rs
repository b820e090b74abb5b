/// Times an animation that plays once.
#[derive(Clone, Copy, Default)]
pub struct Timer {
    length_s: f32,
    age_s: f32,
    /// Whether it has been through a frame. Until then it does not age, so that its start is always drawn.
    shown: bool,
}

impl Timer {
    pub fn lasting(length_s: f32) -> Self {
        Self { length_s, age_s: 0.0, shown: false }
    }

    pub fn advance(&mut self, dt: f32) {
        if std::mem::replace(&mut self.shown, true) {
            self.age_s += dt;
        }
    }

    pub fn age_s(self) -> f32 {
        self.age_s
    }

    /// From 0 to 1, while it plays.
    pub fn progress(self) -> Option<f32> {
        (self.age_s < self.length_s).then(|| self.age_s / self.length_s)
    }

    /// Falls from 1 to 0, and stays at 0.
    pub fn left(self) -> f32 {
        self.progress().map_or(0.0, |share| 1.0 - share)
    }

    /// 1, until it falls to 0 over the last `seconds`.
    pub fn fade_over(self, seconds: f32) -> f32 {
        ((self.length_s - self.age_s) / seconds).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct AnimationClock {
    seconds: f64,
    pub dt: f32,
}

impl AnimationClock {
    pub fn advance(&mut self, dt: f32) {
        *self = Self { seconds: self.seconds + f64::from(dt), dt };
    }

    pub fn seconds(self) -> f32 {
        self.seconds as f32
    }

    /// For each multiple of `interval_s` within this frame, how long ago it was.
    pub fn intervals(self, interval_s: f64) -> impl Iterator<Item = f32> {
        let [before, now] =
            [self.seconds - f64::from(self.dt), self.seconds].map(|at| (at / interval_s) as u64);
        (before + 1..=now).map(move |count| (self.seconds - count as f64 * interval_s) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_shorter_than_a_frame_is_still_drawn_once() {
        let mut timer = Timer::lasting(0.05);
        let drawn = [(); 2].map(|()| {
            timer.advance(0.1);
            timer.progress()
        });
        assert_eq!(drawn, [Some(0.0), None]);
    }

    #[test]
    fn a_second_has_as_many_intervals_at_any_frame_rate() {
        for frames in [10_u8, 60, 240] {
            let mut clock = AnimationClock::default();
            let intervals = (0..frames).map(|_| {
                clock.advance(1.0 / f32::from(frames));
                clock.intervals(0.03).count()
            });
            assert_eq!(intervals.sum::<usize>(), 33, "at {frames} frames a second");
        }
    }
}
