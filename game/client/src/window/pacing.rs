//! Holds the player's frame cap, or else 60 frames a second where no vertical sync limits them.
//!
//! No platform says whether the sync that was asked for is in force. So the pacer lets a few frames
//! run free now and then, and sees whether they come at a display's refresh rate.

use std::time::{Duration, Instant};

const UNSYNCED_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FREE_FRAMES: usize = 21;
const PACED_FRAMES: u32 = 600;
const REFRESH_RATES_HZ: [f32; 20] = [
    60.0, 72.0, 75.0, 85.0, 90.0, 100.0, 120.0, 144.0, 155.0, 160.0, 165.0, 170.0, 175.0, 180.0, 200.0,
    240.0, 280.0, 300.0, 360.0, 480.0,
];

pub struct Pacer {
    last_frame: Instant,
    next_due: Instant,
    paced_frames_left: u32,
    free_intervals: Vec<Duration>,
}

impl Pacer {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { last_frame: now, next_due: now, paced_frames_left: 0, free_intervals: Vec::new() }
    }

    /// Waits until a frame is due, and returns the time since the last one.
    pub fn wait(&mut self, cap_hz: Option<u32>) -> Duration {
        if cap_hz.is_some() || self.paced_frames_left > 0 {
            std::thread::sleep(self.next_due.saturating_duration_since(Instant::now()));
        }
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        // Counted from when the frame was due, so that oversleeping does not lower the rate.
        let frame = cap_hz.map_or(UNSYNCED_FRAME, |hz| Duration::from_secs(1) / hz);
        self.next_due = (self.next_due + frame).clamp(now, now + frame);
        if cap_hz.is_none() {
            self.observe(elapsed);
        }
        elapsed
    }

    fn observe(&mut self, interval: Duration) {
        if self.paced_frames_left > 0 {
            self.paced_frames_left -= 1;
            return;
        }
        self.free_intervals.push(interval);
        if self.free_intervals.len() == FREE_FRAMES {
            if !follows_a_display(&mut self.free_intervals) {
                self.paced_frames_left = PACED_FRAMES;
            }
            self.free_intervals.clear();
        }
    }
}

fn follows_a_display(intervals: &mut [Duration]) -> bool {
    intervals.sort();
    // The middle half, since a dropped frame is not a lack of sync.
    let usual = &intervals[intervals.len() / 4..intervals.len() * 3 / 4];
    let hz = usual.len() as f32 / usual.iter().sum::<Duration>().as_secs_f32();
    REFRESH_RATES_HZ.iter().any(|rate| (hz / rate - 1.0).abs() < 0.02)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paces_after(interval_us: impl Fn(usize) -> u64) -> bool {
        let mut pacer = Pacer::new();
        (0..FREE_FRAMES).for_each(|frame| pacer.observe(Duration::from_micros(interval_us(frame))));
        pacer.paced_frames_left > 0
    }

    #[test]
    fn frames_that_nothing_limits_are_paced() {
        assert!(paces_after(|_| 500));
        assert!(paces_after(|frame| 4_500 + 40 * frame as u64));
    }

    #[test]
    fn frames_come_no_faster_than_the_cap() {
        let (start, mut pacer) = (Instant::now(), Pacer::new());
        (0..4).for_each(|_| _ = pacer.wait(Some(20)));
        assert!(start.elapsed() >= Duration::from_millis(150));
    }

    #[test]
    fn a_fast_display_is_left_alone_despite_dropped_frames() {
        for hz in [144, 155, 200, 280, 480] {
            assert!(!paces_after(|frame| if frame % 10 == 0 { 2_000_000 } else { 1_000_000 } / hz), "{hz}");
        }
    }
}
