//! Mixes cues into one stream of stereo samples that never clips.

mod clip;
mod faders;
mod limiter;
mod spatial;
#[cfg(test)]
mod tests;
mod voice;
mod voices;

pub use faders::Faders;
pub use voices::Voices;

use crate::platform::{AUDIO_RATE as RATE, AudioStream};
use cinderkeep_assets::sound::Sound;
use clip::Clip;
use limiter::Limiter;
use rodio::ChannelCount;
use rodio::mixer::mixer;
use spatial::Spatial;
use voice::Voice;

pub const CHANNELS: ChannelCount = ChannelCount::new(2).unwrap();

pub fn start(faders: &Faders) -> (Voices, AudioStream) {
    let (effects, effects_mix) = mixer(CHANNELS, RATE);
    let (ambience, ambience_mix) = mixer(CHANNELS, RATE);
    // Playing the loop on each side at a different speed sounds wide, and does not repeat for minutes.
    for (pan, pitch, start) in [(-0.8, 1.0, 0.0), (0.8, 0.87, 0.5)] {
        ambience.add(Voice::looping(Clip::of(Sound::Ambience), Spatial::panned(pan), pitch, start));
    }
    let output = Limiter::new(faders.apply(effects_mix, ambience_mix));
    (Voices::new(effects), Box::new(output))
}

/// Implements [`rodio::Source`] for an iterator of samples in the output's format.
macro_rules! stereo_source {
    ($type:ty) => {
        impl rodio::Source for $type {
            fn current_span_len(&self) -> Option<usize> {
                None
            }

            fn channels(&self) -> rodio::ChannelCount {
                super::CHANNELS
            }

            fn sample_rate(&self) -> rodio::SampleRate {
                super::RATE
            }

            fn total_duration(&self) -> Option<std::time::Duration> {
                None
            }
        }
    };
}
use stereo_source;

/// Moves `value` toward `target` by at most `step`, because a jump in gain would click.
fn approach(value: f32, target: f32, step: f32) -> f32 {
    target.clamp(value - step, value + step)
}

/// The step that goes from 0 to 1 in `seconds` of frames.
const fn step_over(seconds: f32) -> f32 {
    1.0 / (seconds * RATE.get() as f32)
}
