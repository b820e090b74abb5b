//! Which effects get to play.

use super::voice::{Remote, Voice};
use super::{clip::Clip, placement::Placement};
use crate::audio::cue::Cue;
use cinderkeep_engine::Random;
use rodio::mixer::Mixer;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub const MAX_VOICES: usize = 32;
/// Voices that gave way and are fading out. A device that has stalled never finishes them.
pub const MAX_STOPPING: usize = 16;

pub struct Voices {
    mixer: Mixer,
    playing: Vec<Playing>,
    random: Random,
}

struct Playing {
    clip: &'static Clip,
    gain: f32,
    remote: Arc<Remote>,
}

impl Playing {
    /// Roughly, since every effect dies away.
    fn loudness(&self) -> f32 {
        let played = self.remote.samples_played.load(Relaxed) as f32 / self.clip.samples.len() as f32;
        self.gain * self.clip.peak * (1.0 - played).powi(2)
    }
}

impl Voices {
    pub(super) fn new(mixer: Mixer) -> Self {
        Self { mixer, playing: Vec::new(), random: Random::new(0) }
    }

    /// With every voice taken, the quietest gives way, which may be the new one.
    pub fn start(&mut self, cue: Cue) {
        let Some(mut placement) = Placement::at(cue.offset) else { return };
        placement.gains = placement.gains.map(|gain| gain * cue.volume);
        let gain = placement.gains[0].max(placement.gains[1]);
        let new = Playing { clip: Clip::of(cue.sound), gain, remote: Arc::default() };
        if self.make_room(new.loudness()) {
            let pitch = 1.0 + cue.pitch_play() * self.random.range(-1.0..1.0);
            self.mixer.add(Voice::once(new.clip, placement, pitch, Arc::clone(&new.remote)));
            self.playing.push(new);
        }
    }

    fn make_room(&mut self, loudness: f32) -> bool {
        // The mixer drops a voice that has ended, and with it the other half of its remote.
        self.playing.retain(|voice| Arc::strong_count(&voice.remote) > 1);
        let sounding = self.playing.iter().filter(|voice| !voice.remote.stopping.load(Relaxed));
        if sounding.clone().count() < MAX_VOICES {
            return true;
        }
        let quietest = sounding.min_by(|a, b| a.loudness().total_cmp(&b.loudness()));
        quietest
            .filter(|voice| voice.loudness() < loudness && self.playing.len() < MAX_VOICES + MAX_STOPPING)
            .inspect(|voice| voice.remote.stopping.store(true, Relaxed))
            .is_some()
    }

    #[cfg(test)]
    pub(super) fn count(&self) -> usize {
        self.playing.len()
    }
}
