use super::{RATE, approach, clip::Clip, spatial::Spatial, step_over, stereo_source};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const STOP_SECONDS: f32 = 0.008;

/// Shared with the game's thread, which reads a voice's progress and can stop it.
#[derive(Default)]
pub struct VoiceHandle {
    pub samples_played: AtomicUsize,
    pub stopping: AtomicBool,
}

pub struct Voice {
    clip: &'static Clip,
    spatial: Spatial,
    /// In the clip's samples, as is `step`.
    position: f64,
    step: f64,
    loops: bool,
    handle: Arc<VoiceHandle>,
    level: f32,
    filtered: f32,
    right: Option<f32>,
}

impl Voice {
    pub fn once(clip: &'static Clip, spatial: Spatial, pitch: f32, handle: Arc<VoiceHandle>) -> Self {
        let step = f64::from(pitch) * f64::from(clip.rate) / f64::from(RATE.get());
        Self {
            clip,
            spatial,
            position: 0.0,
            step,
            loops: false,
            handle,
            level: 1.0,
            filtered: 0.0,
            right: None,
        }
    }

    /// `start` is a share of the clip.
    pub fn looping(clip: &'static Clip, spatial: Spatial, pitch: f32, start: f64) -> Self {
        let position = start * clip.samples.len() as f64;
        Self { position, loops: true, ..Self::once(clip, spatial, pitch, Arc::default()) }
    }

    /// Catmull-Rom interpolation, because linear interpolation would add a hiss.
    fn sample(&self) -> f32 {
        let (samples, index) = (&self.clip.samples, self.position as usize);
        let [a, b, c, d] = match samples.get(index.wrapping_sub(1)..index + 3) {
            Some(&[a, b, c, d]) => [a, b, c, d],
            // A clip is silent at both ends or a loop, so wrapping suits either.
            _ => [samples.len() - 1, 0, 1, 2].map(|ahead| samples[(index + ahead) % samples.len()]),
        };
        let t = (self.position - index as f64) as f32;
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    }
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if let Some(right) = self.right.take() {
            return Some(right);
        }
        if self.handle.stopping.load(Relaxed) {
            self.level = approach(self.level, 0.0, step_over(STOP_SECONDS));
        }
        let length = self.clip.samples.len() as f64;
        if self.level == 0.0 || self.position >= length {
            return None;
        }
        self.filtered += (self.sample() - self.filtered) * (1.0 - self.spatial.low_pass);
        self.position += self.step;
        if self.loops && self.position >= length {
            self.position -= length;
        }
        self.handle.samples_played.store(self.position as usize, Relaxed);
        let [left, right] = self.spatial.gains.map(|gain| self.filtered * gain * self.level);
        self.right = Some(right);
        Some(left)
    }
}

stereo_source!(Voice);
