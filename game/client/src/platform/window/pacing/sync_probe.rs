//! Finds out whether a display sets the pace, whatever its rate.
//!
//! A frame that waits for the display has time to spare, so a short delay does not make it longer.
//! Any other frame grows by the delay.

use std::time::Duration;

const UNSYNCED_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// No display is faster. A busy graphics card hides a delay as well, and is taken for one below this.
const SHORTEST_REFRESH: Duration = Duration::from_millis(1);
const SAMPLE_FRAMES: usize = 21;
const LIMITED_FRAMES: u32 = 600;
/// The delay's share of a frame.
const DELAY_SHARE: f32 = 0.2;
/// A synced rate is probed again once it has changed by this share.
const RATE_TOLERANCE: f32 = 0.1;

enum Phase {
    /// With the interval that was last found to be a display's.
    Free {
        synced: Option<Duration>,
    },
    /// With the interval that frames had without the delay.
    Delayed {
        usual: Duration,
    },
    Limited {
        frames_left: u32,
    },
}

pub struct SyncProbe {
    phase: Phase,
    intervals: Vec<Duration>,
}

impl Default for SyncProbe {
    fn default() -> Self {
        Self { phase: Phase::Free { synced: None }, intervals: Vec::new() }
    }
}

impl SyncProbe {
    pub fn least_interval(&self) -> Duration {
        if matches!(self.phase, Phase::Limited { .. }) { UNSYNCED_FRAME } else { Duration::ZERO }
    }

    pub fn extra_delay(&self) -> Duration {
        if let Phase::Delayed { usual } = self.phase { usual.mul_f32(DELAY_SHARE) } else { Duration::ZERO }
    }

    /// Call once a frame, with the time since the last one.
    pub fn observe(&mut self, interval: Duration) {
        const LIMITED: Phase = Phase::Limited { frames_left: LIMITED_FRAMES };
        self.phase = match self.phase {
            Phase::Limited { frames_left: 0 } => Phase::Free { synced: None },
            Phase::Limited { frames_left } => Phase::Limited { frames_left: frames_left - 1 },
            Phase::Free { synced } => match self.sample(interval) {
                Some(usual) if usual < SHORTEST_REFRESH => LIMITED,
                // Frames that are this slow need no limit, and have no time for a delay.
                Some(usual) if usual > UNSYNCED_FRAME.mul_f32(0.98) => Phase::Free { synced: None },
                Some(usual) if synced.is_none_or(|it| it.abs_diff(usual) > it.mul_f32(RATE_TOLERANCE)) => {
                    Phase::Delayed { usual }
                }
                _ => return,
            },
            Phase::Delayed { usual } => match self.sample(interval) {
                Some(delayed) if delayed > usual + self.extra_delay() / 2 => LIMITED,
                Some(_) => Phase::Free { synced: Some(usual) },
                None => return,
            },
        };
    }

    /// The usual interval, once there are enough. It is the middle half's, since a dropped frame is not a lack of sync.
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
