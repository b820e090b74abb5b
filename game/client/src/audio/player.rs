use super::cue::Cue;
use super::mixing::{self, Faders, Voices};
use super::volumes::Volumes;
use crate::platform::audio_output::{AudioDevice, Output};
use cinderkeep_assets::sound::Sound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// The ambience plays this long after each frame. That outlasts a slow frame, or the gap between two maps.
const AMBIENCE_AFTER_A_FRAME: Duration = Duration::from_millis(500);
const AMBIENCE_PREVIEW: Duration = Duration::from_millis(1500);
const REOPEN_EVERY: Duration = Duration::from_secs(2);

/// Cheap to clone. The default has no device, and is silent.
#[derive(Clone, Default)]
pub struct AudioPlayer {
    faders: Faders,
    state: Arc<Mutex<SharedState>>,
}

#[derive(Default)]
struct SharedState {
    /// `None` unless a device is playing, so that sounds do not pile up without one.
    voices: Option<Voices>,
    volumes: Option<Volumes>,
}

impl AudioPlayer {
    /// Never blocks. A background thread retries until it can open a device, at the start and after any loss.
    pub fn open() -> Self {
        let audio = Self::default();
        let handle = audio.clone();
        if let Err(error) = thread::Builder::new().name("sound".into()).spawn(move || handle.feed_devices()) {
            SoundStatusLog::default().fail(&error.into());
        }
        audio
    }

    /// Applies to what is already playing too. A change to the ambience plays a moment of it.
    pub fn set_volumes(&self, volumes: Volumes) {
        self.faders.set(volumes);
        let previous = self.state().volumes.replace(volumes);
        if previous.is_some_and(|previous| (previous.ambience - volumes.ambience).abs() > 0.0) {
            self.faders.hold_ambience(AMBIENCE_PREVIEW);
        }
    }

    pub fn click(&self) {
        self.start([Cue::centred(Sound::Click)]);
    }

    /// Plays one frame of a match. The ambience fades away when frames stop coming.
    pub fn play(&self, cues: impl IntoIterator<Item = Cue>) {
        self.faders.hold_ambience(AMBIENCE_AFTER_A_FRAME);
        self.start(cues);
    }

    /// Starts a new mix, which replaces any earlier one.
    pub(super) fn connect(&self) -> Output {
        let (voices, output) = mixing::start(&self.faders);
        self.state().voices = Some(voices);
        output
    }

    fn start(&self, cues: impl IntoIterator<Item = Cue>) {
        if let Some(voices) = &mut self.state().voices {
            cues.into_iter().for_each(|cue| voices.start(cue));
        }
    }

    fn feed_devices(&self) {
        let mut status_log = SoundStatusLog::default();
        loop {
            let error = match AudioDevice::open() {
                Ok(device) => device.play(self.connect(), || _ = status_log.recover()),
                Err(error) => error,
            };
            self.state().voices = None;
            status_log.fail(&error);
            thread::sleep(REOPEN_EVERY);
        }
    }

    fn state(&self) -> MutexGuard<'_, SharedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
