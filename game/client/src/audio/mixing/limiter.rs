//! A look-ahead limiter. rodio's does not look ahead, so it either lets the attack of a blast through or clips it.

use super::{approach, faders::Faded, step_over, stereo_source};

/// 1.5 dB below full scale, since a device's resampling can overshoot.
const CEILING: f32 = 0.84;
/// How far it looks ahead: 1.3 ms.
const BLOCK_FRAMES: usize = 64;
const RECOVERY_SECONDS: f32 = 0.4;

/// Interleaved stereo.
type SampleBlock = [f32; 2 * BLOCK_FRAMES];

pub struct Limiter {
    input: Faded,
    playing: std::array::IntoIter<f32, { 2 * BLOCK_FRAMES }>,
    coming: SampleBlock,
    /// At the start of `coming`, and already low enough for all of it.
    gain: f32,
}

impl Limiter {
    pub fn new(input: Faded) -> Self {
        Self { input, playing: Default::default(), coming: [0.0; _], gain: 1.0 }
    }

    fn next_block(&mut self) -> SampleBlock {
        let newest = std::array::from_fn(|_| self.input.next().unwrap_or_default());
        let block = std::mem::replace(&mut self.coming, newest);
        let peak = block.iter().chain(&newest).fold(CEILING, |peak, sample| sample.abs().max(peak));
        let recovered = approach(self.gain, 1.0, step_over(RECOVERY_SECONDS) * BLOCK_FRAMES as f32);
        let (from, to) = (self.gain, recovered.min(CEILING / peak));
        self.gain = to;
        std::array::from_fn(|index| {
            block[index] * (from + (to - from) * (index / 2) as f32 / BLOCK_FRAMES as f32)
        })
    }
}

impl Iterator for Limiter {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.playing.len() == 0 {
            self.playing = self.next_block().into_iter();
        }
        self.playing.next()
    }
}

stereo_source!(Limiter);
