//! A replay's pause state and speed, and what each replay command does.

use super::timeline::{ReplayTimeline, Seek};
use crate::input::SpectatorCommand;
use std::time::Duration;

const SPEEDS: [(f32, &str); 6] =
    [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×")];
const NORMAL_SPEED: usize = 2;
const SKIP: Duration = Duration::from_secs(5);

pub struct PlaybackControls {
    pub is_paused: bool,
    speed_index: usize,
}

impl Default for PlaybackControls {
    fn default() -> Self {
        Self { is_paused: false, speed_index: NORMAL_SPEED }
    }
}

impl PlaybackControls {
    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed_index].0
    }

    pub fn speed_name(&self) -> &'static str {
        SPEEDS[self.speed_index].1
    }

    /// How much of the replay a frame of `elapsed` plays.
    pub fn step(&self, elapsed: Duration) -> Duration {
        if self.is_paused { Duration::ZERO } else { elapsed.mul_f64(self.speed().into()) }
    }

    pub fn apply(
        &mut self,
        command: SpectatorCommand,
        now: Duration,
        timeline: &ReplayTimeline,
    ) -> Option<Seek> {
        match command {
            SpectatorCommand::Pause if now < timeline.length => self.is_paused ^= true,
            SpectatorCommand::Pause | SpectatorCommand::Restart => {
                self.is_paused = false;
                return Some(Seek::to(Duration::ZERO));
            }
            SpectatorCommand::Slower => self.speed_index = self.speed_index.saturating_sub(1),
            SpectatorCommand::Faster => self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1),
            SpectatorCommand::Back => return Some(Seek::to(now.saturating_sub(SKIP))),
            SpectatorCommand::Forward => return Some(Seek::to((now + SKIP).min(timeline.length))),
            SpectatorCommand::PreviousKill => return timeline.kill_before(now),
            SpectatorCommand::NextKill => return timeline.kill_after(now),
            SpectatorCommand::NextPlayer | SpectatorCommand::PreviousPlayer => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn apply(controls: &mut PlaybackControls, command: SpectatorCommand, now_s: u32) -> Option<u64> {
        let seek = controls.apply(command, SECOND * now_s, &ReplayTimeline::new(SECOND * 60, Vec::new()));
        seek.map(|seek| seek.time.as_secs())
    }

    #[test]
    fn the_speed_runs_from_a_quarter_to_eight_times_and_outlasts_a_pause() {
        let mut controls = PlaybackControls::default();
        let mut played_ms = |command| {
            apply(&mut controls, command, 1);
            controls.step(SECOND).as_millis()
        };
        assert_eq!([SpectatorCommand::Slower; 3].map(&mut played_ms), [500, 250, 250]);
        assert_eq!([SpectatorCommand::Faster; 6].map(&mut played_ms), [500, 1000, 2000, 4000, 8000, 8000]);
        assert_eq!([SpectatorCommand::Pause; 2].map(&mut played_ms), [0, 8000]);
    }

    #[test]
    fn skips_stop_at_both_ends_and_leave_a_paused_replay_paused() {
        let mut controls = PlaybackControls { is_paused: true, ..PlaybackControls::default() };
        assert_eq!([2, 30].map(|now| apply(&mut controls, SpectatorCommand::Back, now)), [Some(0), Some(25)]);
        assert_eq!(
            [30, 58].map(|now| apply(&mut controls, SpectatorCommand::Forward, now)),
            [Some(35), Some(60)]
        );
        assert!(controls.is_paused);
    }

    #[test]
    fn at_the_end_the_pause_key_plays_it_again() {
        for is_paused in [false, true] {
            let mut controls = PlaybackControls { is_paused, ..PlaybackControls::default() };
            assert_eq!(apply(&mut controls, SpectatorCommand::Pause, 60), Some(0));
            assert!(!controls.is_paused);
        }
    }
}
