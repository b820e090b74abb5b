//! Detects whether vertical sync is in force, at any refresh rate.
//!
//! A frame that waits for the display has time to spare, so a short delay does not make it longer.
//! Any other frame grows by the delay.

use std::time::Duration;

const UNSYNCED_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// No display is faster than this. A busy GPU also hides a delay, so slower frames from one can pass for vsync.
const SHORTEST_REFRESH: Duration = Duration::from_millis(1);
const SAMPLE_FRAMES: usize = 21;
const LIMITED_FRAMES: u32 = 600;
const DELAY_SHARE: f32 = 0.2;
/// A synced rate is probed again once it has changed by this share.
const RATE_TOLERANCE: f32 = 0.1;

enum ProbePhase {
    /// No limit and no delay. `synced` is the last interval that was confirmed as vsync.
    Free {
        synced: Option<Duration>,
    },
    /// Probing with an added delay. `usual` is the interval without it.
    Delayed {
        usual: Duration,
    },
    Limited {
        frames_left: u32,
    },
}

pub struct SyncProbe {
    phase: ProbePhase,
    intervals: Vec<Duration>,
}

impl Default for SyncProbe {
    fn default() -> Self {
        Self { phase: ProbePhase::Free { synced: None }, intervals: Vec::new() }
    }
}

impl SyncProbe {
    pub fn least_interval(&self) -> Duration {
        if matches!(self.phase, ProbePhase::Limited { .. }) { UNSYNCED_FRAME } else { Duration::ZERO }
    }

    pub fn extra_delay(&self) -> Duration {
        if let ProbePhase::Delayed { usual } = self.phase {
            usual.mul_f32(DELAY_SHARE)
        } else {
            Duration::ZERO
        }
    }

    /// Call once a frame, with the time since the last one.
    pub fn observe(&mut self, interval: Duration) {
        const LIMITED: ProbePhase = ProbePhase::Limited { frames_left: LIMITED_FRAMES };
        self.phase = match self.phase {
            ProbePhase::Limited { frames_left: 0 } => ProbePhase::Free { synced: None },
            ProbePhase::Limited { frames_left } => ProbePhase::Limited { frames_left: frames_left - 1 },
            ProbePhase::Free { synced } => match self.sample(interval) {
                Some(usual) if usual < SHORTEST_REFRESH => LIMITED,
                // Frames that are this slow need no limit, and have no time for a delay.
                Some(usual) if usual > UNSYNCED_FRAME.mul_f32(0.98) => ProbePhase::Free { synced: None },
                Some(usual) if synced.is_none_or(|it| it.abs_diff(usual) > it.mul_f32(RATE_TOLERANCE)) => {
                    ProbePhase::Delayed { usual }
                }
                _ => return,
            },
            ProbePhase::Delayed { usual } => match self.sample(interval) {
                Some(delayed) if delayed > usual + self.extra_delay() / 2 => LIMITED,
                Some(_) => ProbePhase::Free { synced: Some(usual) },
                None => return,
            },
        };
    }

    /// Returns the interquartile mean once there are enough samples, so that dropped frames do not look like no sync.
    fn sample(&mut self, interval: Duration) -> Option<Duration> {
        self.intervals.push(interval);
        (self.intervals.len() == SAMPLE_FRAMES).then(|| {
            self.intervals.sort();
            let middle = &self.intervals[SAMPLE_FRAMES / 4..SAMPLE_FRAMES * 3 / 4];
            let usual = middle.iter().sum::<Duration>() / middle.len() as u32;
            self.intervals.clear();
            usual
        })
    }
}
