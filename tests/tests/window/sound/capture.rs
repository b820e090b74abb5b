//! What the client gives to ALSA, through ALSA's `file` plugin.

use cinderkeep_tests::wait_for;
use std::fs;
use tempfile::NamedTempFile;

const FRAMES_PER_S: usize = 48_000;
const FRAME_BYTES: usize = 4;

pub struct Capture {
    file: NamedTempFile,
}

impl Capture {
    pub fn new() -> Self {
        Self { file: NamedTempFile::new().unwrap() }
    }

    pub fn alsa_configuration(&self) -> String {
        format!(
            "pcm.default {{ type file format raw file {:?} slave.pcm {{ type null }} }}",
            self.file.path()
        )
    }

    /// The first half second from now on that `suits`. It is printed, for `--nocapture`.
    #[track_caller]
    pub fn next(&self, what: &str, suits: impl Fn(&Levels) -> bool) -> Levels {
        let heard = wait_for(what, || Some(self.take(0.5)).filter(&suits));
        println!("{what}: {heard:?}");
        heard
    }

    /// Waits for the next `seconds` of sound.
    pub fn take(&self, seconds: f32) -> Levels {
        let start = self.frames_written();
        let end = start + (seconds * FRAMES_PER_S as f32) as usize;
        wait_for("the client to play", || (self.frames_written() >= end).then_some(()));
        Levels::of(&fs::read(&self.file).unwrap()[start * FRAME_BYTES..end * FRAME_BYTES])
    }

    pub fn everything(&self) -> Levels {
        Levels::of(&fs::read(&self.file).unwrap())
    }

    fn frames_written(&self) -> usize {
        fs::metadata(&self.file).unwrap().len() as usize / FRAME_BYTES
    }
}

/// In decibels of full scale. Silence is minus infinity.
#[derive(Debug)]
pub struct Levels {
    pub peak: f32,
    /// The RMS of the left channel.
    pub left: f32,
    pub right: f32,
}

impl Levels {
    fn of(bytes: &[u8]) -> Self {
        let samples = bytes.as_chunks().0.iter().map(|pair| f64::from(i16::from_ne_bytes(*pair)) / 32_768.0);
        let decibels = |amplitude: f64| 20.0 * amplitude.log10() as f32;
        let [left, right] = [0, 1].map(|side| {
            let energy: f64 = samples.clone().skip(side).step_by(2).map(|sample| sample * sample).sum();
            decibels((energy / (bytes.len() / FRAME_BYTES) as f64).sqrt())
        });
        Self { peak: decibels(samples.map(f64::abs).fold(0.0, f64::max)), left, right }
    }
}
