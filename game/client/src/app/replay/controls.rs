//! How fast a replay runs, and where its keys jump to.

use super::timeline::{Jump, Timeline};
use crate::input::Command;
use std::time::Duration;

const SPEEDS: [(f32, &str); 6] =
    [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×")];
const TRUE_SPEED: usize = 2;
const SKIP: Duration = Duration::from_secs(5);

pub struct Transport {
    pub is_paused: bool,
    /// In [`SPEEDS`].
    gear: usize,
}

impl Default for Transport {
    fn default() -> Self {
        Self { is_paused: false, gear: TRUE_SPEED }
    }
}

impl Transport {
    pub fn speed(&self) -> f32 {
        SPEEDS[self.gear].0
    }

    pub fn speed_name(&self) -> &'static str {
        SPEEDS[self.gear].1
    }

    /// How much of the replay a frame of `elapsed` plays.
    pub fn step(&self, elapsed: Duration) -> Duration {
        if self.is_paused { Duration::ZERO } else { elapsed.mul_f64(self.speed().into()) }
    }

    pub fn obey(&mut self, command: Command, now: Duration, timeline: &Timeline) -> Option<Jump> {
        match command {
            Command::Pause if now < timeline.length() => self.is_paused ^= true,
            Command::Pause | Command::Restart => {
                self.is_paused = false;
                return Some(Jump::to(Duration::ZERO));
            }
            Command::Slower => self.gear = self.gear.saturating_sub(1),
            Command::Faster => self.gear = (self.gear + 1).min(SPEEDS.len() - 1),
            Command::Back => return Some(Jump::to(now.saturating_sub(SKIP))),
            Command::Forward => return Some(Jump::to((now + SKIP).min(timeline.length()))),
            Command::PreviousKill => return timeline.kill_before(now),
            Command::NextKill => return timeline.kill_after(now),
            Command::NextPlayer | Command::PreviousPlayer => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn obey(transport: &mut Transport, command: Command, now_s: u32) -> Option<u64> {
        let jump = transport.obey(command, SECOND * now_s, &Timeline::new(SECOND * 60, Vec::new()));
        jump.map(|jump| jump.time.as_secs())
    }

    #[test]
    fn the_speed_runs_from_a_quarter_to_eight_times_and_outlasts_a_pause() {
        let mut transport = Transport::default();
        let mut played_ms = |command| {
            obey(&mut transport, command, 1);
            transport.step(SECOND).as_millis()
        };
        assert_eq!([Command::Slower; 3].map(&mut played_ms), [500, 250, 250]);
        assert_eq!([Command::Faster; 6].map(&mut played_ms), [500, 1000, 2000, 4000, 8000, 8000]);
        assert_eq!([Command::Pause; 2].map(&mut played_ms), [0, 8000]);
    }

    #[test]
    fn skips_stop_at_both_ends_and_leave_a_paused_replay_paused() {
        let mut transport = Transport { is_paused: true, ..Transport::default() };
        assert_eq!([2, 30].map(|now| obey(&mut transport, Command::Back, now)), [Some(0), Some(25)]);
        assert_eq!([30, 58].map(|now| obey(&mut transport, Command::Forward, now)), [Some(35), Some(60)]);
        assert!(transport.is_paused);
    }

    #[test]
    fn at_the_end_the_pause_key_plays_it_again() {
        for is_paused in [false, true] {
            let mut transport = Transport { is_paused, ..Transport::default() };
            assert_eq!(obey(&mut transport, Command::Pause, 60), Some(0));
            assert!(!transport.is_paused);
        }
    }
}
