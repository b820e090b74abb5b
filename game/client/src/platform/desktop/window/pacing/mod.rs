//! Limits the frame rate to the player's cap, or else to the display's rate.
//!
//! Vertical sync is asked for, but no platform says whether it is in force. So frames are also limited to the rate
//! that the display reports. Where it reports none, they are limited to 60 a second unless a probe finds a sync.

#[cfg(target_os = "linux")]
mod refresh_rate;
mod sync_probe;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use sync_probe::SyncProbe;

/// The limit is a little above the display's rate, so that a sync that is in force sets the pace alone.
const HEADROOM: f32 = 1.02;

pub struct FramePacer {
    start: Instant,
    limiter: FrameLimiter,
    refresh_rates: Receiver<Option<f32>>,
    refresh_hz: Option<f32>,
}

impl FramePacer {
    pub fn new() -> Self {
        let (_sender, refresh_rates) = mpsc::channel();
        #[cfg(target_os = "linux")]
        refresh_rate::watch(_sender);
        Self { start: Instant::now(), limiter: FrameLimiter::default(), refresh_rates, refresh_hz: None }
    }

    /// Waits until a frame is due, and returns the time since the last one.
    pub fn wait(&mut self, cap_hz: Option<u32>) -> Duration {
        self.refresh_hz = self.refresh_rates.try_iter().last().unwrap_or(self.refresh_hz);
        std::thread::sleep(self.limiter.delay(self.start.elapsed()));
        self.limiter.begin_frame(self.start.elapsed(), cap_hz, self.refresh_hz)
    }
}

/// The pacing logic. Time is an argument, so tests need no clock.
#[derive(Default)]
struct FrameLimiter {
    last_frame: Duration,
    next_due: Duration,
    extra_delay: Duration,
    probe: SyncProbe,
    logged_hz: Option<f32>,
}

impl FrameLimiter {
    fn delay(&self, now: Duration) -> Duration {
        self.next_due.saturating_sub(now) + self.extra_delay
    }

    /// Returns the time since the last frame.
    fn begin_frame(&mut self, now: Duration, cap_hz: Option<u32>, refresh_hz: Option<f32>) -> Duration {
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        if let Some(hz) = refresh_hz.filter(|&hz| self.logged_hz.replace(hz) != Some(hz)) {
            tracing::debug!("the fastest display runs at {hz:.0} Hz");
        }
        let interval;
        (interval, self.extra_delay) = match cap_hz.map(|hz| hz as f32).or(refresh_hz.map(|hz| hz * HEADROOM))
        {
            Some(hz) => (Duration::from_secs(1).div_f32(hz), Duration::ZERO),
            None => {
                self.probe.observe(elapsed);
                (self.probe.least_interval(), self.probe.extra_delay())
            }
        };
        // Counted from when the frame was due, so that oversleeping does not lower the rate.
        self.next_due = (self.next_due + interval).clamp(now, now + interval);
        elapsed
    }
}
