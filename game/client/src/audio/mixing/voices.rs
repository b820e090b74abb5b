//! Limits how many effects play at once.

use super::voice::{Voice, VoiceHandle};
use super::{clip::Clip, spatial::Spatial};
use crate::audio::cue::Cue;
use cinderkeep_engine::Random;
use rodio::mixer::Mixer;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub const MAX_VOICES: usize = 32;
/// The limit on stolen voices that are still fading out. A stalled device never finishes them.
pub const MAX_STOPPING: usize = 16;

pub struct Voices {
    mixer: Mixer,
    playing: Vec<Playing>,
    random: Random,
}

struct Playing {
    clip: &'static Clip,
    gain: f32,
    handle: Arc<VoiceHandle>,
}

impl Playing {
    /// An estimate, which assumes that every effect decays.
    fn loudness(&self) -> f32 {
        let played = self.handle.samples_played.load(Relaxed) as f32 / self.clip.samples.len() as f32;
        self.gain * self.clip.peak * (1.0 - played).powi(2)
    }
}

impl Voices {
    pub(super) fn new(mixer: Mixer) -> Self {
        Self { mixer, playing: Vec::new(), random: Random::new(0) }
    }

    /// If all voices are in use, the quietest sound is dropped, which may be the new one.
    pub fn start(&mut self, cue: Cue) {
        let Some(mut spatial) = Spatial::at(cue.offset) else { return };
        spatial.gains = spatial.gains.map(|gain| gain * cue.volume);
        let gain = spatial.gains[0].max(spatial.gains[1]);
        let new = Playing { clip: Clip::of(cue.sound), gain, handle: Arc::default() };
        if self.make_room(new.loudness()) {
            let pitch = 1.0 + cue.pitch_variation() * self.random.range(-1.0..1.0);
            self.mixer.add(Voice::once(new.clip, spatial, pitch, Arc::clone(&new.handle)));
            self.playing.push(new);
        }
    }

    fn make_room(&mut self, loudness: f32) -> bool {
        // The mixer drops a voice when it ends, which leaves this as the only reference to its handle.
        self.playing.retain(|voice| Arc::strong_count(&voice.handle) > 1);
        let sounding = self.playing.iter().filter(|voice| !voice.handle.stopping.load(Relaxed));
        if sounding.clone().count() < MAX_VOICES {
            return true;
        }
        let quietest = sounding.min_by(|a, b| a.loudness().total_cmp(&b.loudness()));
        quietest
            .filter(|voice| voice.loudness() < loudness && self.playing.len() < MAX_VOICES + MAX_STOPPING)
            .inspect(|voice| voice.handle.stopping.store(true, Relaxed))
            .is_some()
    }

    #[cfg(test)]
    pub(super) fn count(&self) -> usize {
        self.playing.len()
    }
}
