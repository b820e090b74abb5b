//! From cues to one stream of stereo samples that never clips.

mod clip;
mod faders;
mod limiter;
mod placement;
#[cfg(test)]
mod tests;
mod voice;
mod voices;

pub use faders::Faders;
pub use voices::Voices;

use cinderkeep_assets::sound::Sound;
use clip::Clip;
use limiter::Limiter;
use placement::Placement;
use rodio::mixer::mixer;
use rodio::{ChannelCount, SampleRate, Source};
use voice::Voice;

pub const CHANNELS: ChannelCount = ChannelCount::new(2).unwrap();
pub const RATE: SampleRate = SampleRate::new(48_000).unwrap();

/// Left and right in turn, without end.
pub type Output = Box<dyn Source + Send>;

pub fn start(faders: &Faders) -> (Voices, Output) {
    let (effects, effects_mix) = mixer(CHANNELS, RATE);
    let (ambience, ambience_mix) = mixer(CHANNELS, RATE);
    // One loop on each side at its own speed is wide, and does not repeat for minutes.
    for (pan, pitch, start) in [(-0.8, 1.0, 0.0), (0.8, 0.87, 0.5)] {
        ambience.add(Voice::looping(Clip::of(Sound::Ambience), Placement::panned(pan), pitch, start));
    }
    let output = Limiter::new(faders.apply(effects_mix, ambience_mix));
    (Voices::new(effects), Box::new(output))
}

/// Implements [`Source`] for an iterator of samples in the output's format.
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

/// Moves `value` to `goal` by at most `step`, since a jump in gain would click.
fn approach(value: f32, goal: f32, step: f32) -> f32 {
    goal.clamp(value - step, value + step)
}

/// The step that goes from 0 to 1 in `seconds` of frames.
const fn step_over(seconds: f32) -> f32 {
    1.0 / (seconds * RATE.get() as f32)
}
