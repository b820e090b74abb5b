//! The volumes of the effects and the ambience, set on one thread and applied on another.

use super::{RATE, approach, step_over};
use crate::audio::Volumes;
use rodio::mixer::MixerSource;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

const VOLUME_CHANGE_SECONDS: f32 = 0.01;
const AMBIENCE_FADE_SECONDS: f32 = 0.4;

#[derive(Clone)]
pub struct Faders(Arc<FaderTargets>);

#[derive(Default)]
struct FaderTargets {
    /// The effects' gain and the ambience's, as `f32` bits.
    gains: [AtomicU32; 2],
    ambience_frames_left: AtomicU32,
}

impl Faders {
    pub fn set(&self, volumes: Volumes) {
        for (target, gain) in self.0.gains.iter().zip([volumes.effects_gain(), volumes.ambience_gain()]) {
            target.store(gain.to_bits(), Relaxed);
        }
    }

    /// The ambience is heard for at least this much longer.
    pub fn hold_ambience(&self, time: Duration) {
        self.0.ambience_frames_left.fetch_max((time * RATE.get()).as_secs() as u32, Relaxed);
    }

    pub(super) fn apply(&self, effects: MixerSource, ambience: MixerSource) -> Faded {
        Faded {
            faders: self.clone(),
            effects,
            ambience,
            gains: self.gains(),
            ambience_fade: 0.0,
            is_left: true,
        }
    }

    fn gains(&self) -> [f32; 2] {
        self.0.gains.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
    }
}

impl Default for Faders {
    fn default() -> Self {
        let faders = Self(Arc::default());
        faders.set(Volumes::default());
        faders
    }
}

/// The sum of the effects and the ambience, each at its volume.
pub struct Faded {
    faders: Faders,
    effects: MixerSource,
    ambience: MixerSource,
    gains: [f32; 2],
    /// How far the ambience has faded in.
    ambience_fade: f32,
    /// Whether the next sample is for the left channel.
    is_left: bool,
}

impl Faded {
    fn follow_faders(&mut self) {
        for (gain, target) in self.gains.iter_mut().zip(self.faders.gains()) {
            *gain = approach(*gain, target, step_over(VOLUME_CHANGE_SECONDS));
        }
        let frames_left = &self.faders.0.ambience_frames_left;
        let is_held = frames_left.fetch_update(Relaxed, Relaxed, |frames| frames.checked_sub(1)).is_ok();
        self.ambience_fade =
            approach(self.ambience_fade, f32::from(is_held), step_over(AMBIENCE_FADE_SECONDS));
    }
}

impl Iterator for Faded {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.is_left {
            self.follow_faders();
        }
        self.is_left = !self.is_left;
        // A mixer gives `None` while it is empty, and goes on when it gets a voice.
        let [effects, ambience] = [self.effects.next(), self.ambience.next()].map(Option::unwrap_or_default);
        Some(effects * self.gains[0] + ambience * self.gains[1] * self.ambience_fade)
    }
}
