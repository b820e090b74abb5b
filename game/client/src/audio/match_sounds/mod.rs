//! What one player hears of a match.

mod callbacks;
mod gait;
mod haste;
mod hearing;
mod props;
#[cfg(test)]
mod tests;

use super::{Speakers, cue::Cue};
use cinderkeep_engine::{Scene, Vec2, Watch};
use cinderkeep_sim::Map;
use haste::Haste;
use hearing::Hearing;

pub struct Soundscape {
    watch: Watch<Hearing>,
    hearing: Hearing,
    /// Where a watcher's camera is. A player hears from their character.
    pub vantage: Option<Vec2>,
    haste: Haste,
    /// The last scene's, until they are played.
    cues: Option<Vec<Cue>>,
}

impl Soundscape {
    pub fn new() -> Self {
        Self {
            watch: callbacks::watch(),
            hearing: Hearing::default(),
            vantage: None,
            haste: Haste::default(),
            cues: None,
        }
    }

    /// Call once for every scene, `dt` seconds after the last.
    pub fn listen(&mut self, scene: &Scene, map: &Map, dt: f32) {
        if scene.is_first() {
            self.hearing = Hearing::default();
        }
        self.hearing.listener = self.vantage.or(self.hearing.listener);
        self.watch.dispatch(scene, &mut self.hearing);
        self.cues = Some(self.hearing.finish_frame(scene, map, dt));
    }

    /// Fits the last scene to a replay that runs at `speed`, in a frame of `dt` seconds.
    pub fn hasten(&mut self, speed: f32, dt: f32) {
        if let Some(cues) = &mut self.cues {
            self.haste.thin(cues, speed, dt);
        }
    }

    /// Plays the last scene, once. A paused match has no new ones, and so falls silent.
    pub fn play(&mut self, speakers: &Speakers) {
        if let Some(cues) = self.cues.take() {
            speakers.play(cues);
        }
    }
}
