//! Clocks for animations, which look alike at any frame rate.

/// An animation that plays once each time that it is started.
#[derive(Clone, Copy, Default)]
pub struct Cue {
    length_s: f32,
    age_s: f32,
    /// It has been through a frame. Until then it does not age, so that its start is always drawn.
    shown: bool,
}

impl Cue {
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

    /// From 1 to 0, where it stays.
    pub fn left(self) -> f32 {
        self.progress().map_or(0.0, |share| 1.0 - share)
    }

    /// 1, until it falls to 0 over the last `seconds`.
    pub fn fade_over(self, seconds: f32) -> f32 {
        ((self.length_s - self.age_s) / seconds).clamp(0.0, 1.0)
    }
}

/// The view's time.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    seconds: f64,
    /// The length of this frame.
    pub dt: f32,
}

impl Clock {
    pub fn advance(&mut self, dt: f32) {
        *self = Self { seconds: self.seconds + f64::from(dt), dt };
    }

    pub fn seconds(self) -> f32 {
        self.seconds as f32
    }

    /// For each multiple of `interval_s` within this frame, how long ago it was.
    pub fn beats(self, interval_s: f64) -> impl Iterator<Item = f32> {
        let [before, now] =
            [self.seconds - f64::from(self.dt), self.seconds].map(|at| (at / interval_s) as u64);
        (before + 1..=now).map(move |beat| (self.seconds - beat as f64 * interval_s) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_shorter_than_a_frame_is_still_drawn_once() {
        let mut cue = Cue::lasting(0.05);
        let drawn = [(); 2].map(|()| {
            cue.advance(0.1);
            cue.progress()
        });
        assert_eq!(drawn, [Some(0.0), None]);
    }

    #[test]
    fn a_second_has_as_many_beats_at_any_frame_rate() {
        for frames in [10_u8, 60, 240] {
            let mut clock = Clock::default();
            let beats = (0..frames).map(|_| {
                clock.advance(1.0 / f32::from(frames));
                clock.beats(0.03).count()
            });
            assert_eq!(beats.sum::<usize>(), 33, "at {frames} frames a second");
        }
    }
}
