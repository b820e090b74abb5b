//! Feeds ALSA, a few milliseconds at a time.

use super::STEADY_AFTER;
use super::alsa::{Alsa, Pcm, StereoFrame};
use crate::platform::{AUDIO_RATE, AudioStream};
use std::time::{Duration, Instant};

const LATENCY: Duration = Duration::from_millis(32);
const BLOCK: Duration = Duration::from_millis(4);
const BLOCK_FRAMES: usize = AUDIO_RATE.get() as usize * BLOCK.as_millis() as usize / 1000;
/// A real device sets the pace, but ALSA's `null` takes all that it gets, which would burn a core.
/// This leaves room for a sound card whose clock is fast.
const LEAST_BLOCK_TIME: Duration = Duration::from_micros(BLOCK.as_micros() as u64 * 99 / 100);
/// How much a device may take at once, to fill its buffer.
const LONGEST_BURST: Duration = Duration::from_millis(500);

pub struct AudioDevice(Pcm);

impl AudioDevice {
    pub fn open() -> anyhow::Result<Self> {
        Alsa::load(Alsa::LIBRARY)?.open_default(AUDIO_RATE.get(), LATENCY).map(Self)
    }

    pub fn play(mut self, mut output: AudioStream, on_steady: impl FnOnce()) -> anyhow::Error {
        let mut on_steady = Some(on_steady);
        let (start, mut due) = (Instant::now(), Duration::ZERO);
        loop {
            let block: [StereoFrame; BLOCK_FRAMES] = std::array::from_fn(|_| {
                [(); 2].map(|()| (output.next().unwrap_or_default() * f32::from(i16::MAX)).round() as i16)
            });
            if let Err(error) = self.0.write(&block) {
                return error;
            }
            let now = start.elapsed();
            if let Some(report) = on_steady.take_if(|_| now >= STEADY_AFTER) {
                report();
            }
            due = due.max(now) + LEAST_BLOCK_TIME;
            std::thread::sleep(due.saturating_sub(now + LONGEST_BURST));
        }
    }
}
