//! What one player hears of a match.

mod callbacks;
mod gait;
mod hearing;
mod props;
#[cfg(test)]
mod tests;

use super::{Speakers, cue::Cue};
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::Map;
use hearing::Hearing;

pub struct Soundscape {
    watch: Watch<Hearing>,
    hearing: Hearing,
    /// The last scene's, until they are played.
    cues: Option<Vec<Cue>>,
}

impl Soundscape {
    pub fn new() -> Self {
        Self { watch: callbacks::watch(), hearing: Hearing::default(), cues: None }
    }

    /// Call once for every scene, `dt` seconds after the last.
    pub fn listen(&mut self, scene: &Scene, map: &Map, dt: f32) {
        if scene.is_first() {
            self.hearing = Hearing::default();
        }
        self.watch.dispatch(scene, &mut self.hearing);
        self.cues = Some(self.hearing.finish_frame(scene, map, dt));
    }

    /// Plays the last scene, once. A paused match has no new ones, and so falls silent.
    pub fn play(&mut self, speakers: &Speakers) {
        if let Some(cues) = self.cues.take() {
            speakers.play(cues);
        }
    }
}
