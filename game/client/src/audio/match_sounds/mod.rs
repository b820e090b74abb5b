//! Decides which sounds each scene of a match makes.

mod callbacks;
mod collector;
mod fast_forward;
mod modes;
mod movement;
#[cfg(test)]
mod tests;

use super::{AudioPlayer, cue::Cue};
use cinderkeep_engine::{Scene, Vec2, Watch};
use cinderkeep_sim::Map;
use collector::SoundCollector;
use fast_forward::FastForwardFilter;

#[derive(Default)]
pub struct MatchSounds {
    watch: Watch<SoundCollector>,
    collector: SoundCollector,
    /// Where a spectator listens from. A player listens from their character.
    pub camera_position: Option<Vec2>,
    fast_forward: FastForwardFilter,
    /// The last scene's, until they are played.
    cues: Option<Vec<Cue>>,
}

impl MatchSounds {
    pub fn new() -> Self {
        Self { watch: callbacks::watch(), ..Self::default() }
    }

    /// Call once for every scene, `dt` seconds after the last.
    pub fn listen(&mut self, scene: &Scene, map: &Map, dt: f32) {
        if scene.is_first() {
            self.collector = SoundCollector::default();
        }
        self.collector.listener = self.camera_position.or(self.collector.listener);
        self.watch.dispatch(scene, &mut self.collector);
        self.cues = Some(self.collector.finish_frame(scene, map, dt));
    }

    /// Thins out the last scene's cues for a replay that runs at `speed`, in a frame of `dt` seconds.
    pub fn fast_forward(&mut self, speed: f32, dt: f32) {
        if let Some(cues) = &mut self.cues {
            self.fast_forward.thin(cues, speed, dt);
        }
    }

    /// Plays the last scene, once. A paused match has no new ones, and so falls silent.
    pub fn play(&mut self, audio: &AudioPlayer) {
        if let Some(cues) = self.cues.take() {
            audio.play(cues);
        }
    }
}
