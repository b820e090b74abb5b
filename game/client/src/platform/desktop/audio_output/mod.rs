//! The system's default sound device. `AudioDevice::play` blocks until the device fails, and returns the error. It
//! calls `on_steady` once the device has played for [`STEADY_AFTER`].

// cpal would need ALSA's headers to build on Linux, and its library to start.
#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
use linux::AudioDevice;
#[cfg(not(target_os = "linux"))]
use portable::AudioDevice;

use crate::platform::AudioSource;
use cinderkeep_assets::sound::Sound;
use std::{thread, time::Duration};

const REOPEN_EVERY: Duration = Duration::from_secs(2);
/// A device counts as working only after this long, so that one that keeps opening and failing does not fill the log.
const STEADY_AFTER: Duration = Duration::from_secs(1);

/// Its rate and its mono samples.
pub fn decode_sound(sound: Sound) -> (u32, Vec<i16>) {
    let wav = hound::WavReader::new(sound.wav());
    let decoded =
        wav.and_then(|mut wav| Ok((wav.spec().sample_rate, wav.samples().collect::<Result<_, _>>()?)));
    decoded.expect("a built-in sound is valid")
}

/// A background thread retries until it can open a device, at the start and after any loss.
pub fn start_audio(source: impl AudioSource) {
    if let Err(error) = thread::Builder::new().name("sound".into()).spawn(move || feed_devices(&source)) {
        SoundStatusLog::default().fail(&error.into());
    }
}

fn feed_devices(source: &impl AudioSource) {
    let mut status_log = SoundStatusLog::default();
    loop {
        let error = match AudioDevice::open() {
            Ok(device) => device.play(source.connect(), || _ = status_log.recover()),
            Err(error) => error,
        };
        source.disconnect();
        status_log.fail(&error);
        thread::sleep(REOPEN_EVERY);
    }
}

/// Logs one line when sound goes and one when it comes back. Each method returns whether it logged.
#[derive(Default)]
struct SoundStatusLog {
    is_silent: bool,
}

impl SoundStatusLog {
    fn fail(&mut self, error: &anyhow::Error) -> bool {
        let has_changed = !std::mem::replace(&mut self.is_silent, true);
        has_changed.then(|| tracing::warn!("no sound: {error:#}")).is_some()
    }

    fn recover(&mut self) -> bool {
        std::mem::take(&mut self.is_silent)
            .then(|| tracing::info!("sound is on: a device has appeared"))
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_loss_and_each_return_of_sound_is_logged_once() {
        let (mut status_log, error) = (SoundStatusLog::default(), anyhow::anyhow!("unplugged"));
        let logged = [true, false, false, true, true, false, true]
            .map(|plays| if plays { status_log.recover() } else { status_log.fail(&error) });
        assert_eq!(logged, [false, true, false, true, false, true, true]);
    }
}
