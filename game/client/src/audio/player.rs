//! The game's handle on the thread that plays sound.

use super::cue::Cue;
use super::device::Device;
use super::mixing::{self, Faders, Voices};
use super::volumes::Volumes;
use cinderkeep_assets::sound::Sound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Longer than a slow frame, or the gap between two maps.
const AMBIENCE_AFTER_A_FRAME: Duration = Duration::from_millis(500);
const AMBIENCE_PREVIEW: Duration = Duration::from_millis(1500);
const REOPEN_EVERY: Duration = Duration::from_secs(2);

/// Cheap to clone. The default has no device, and is silent.
#[derive(Clone, Default)]
pub struct Speakers {
    faders: Faders,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Only while a device plays, so that nothing waits for one.
    voices: Option<Voices>,
    volumes: Option<Volumes>,
}

impl Speakers {
    /// Returns at once. A sound device is waited for, at the start and whenever it is lost.
    pub fn open() -> Self {
        let speakers = Self::default();
        let handle = speakers.clone();
        if let Err(error) = thread::Builder::new().name("sound".into()).spawn(move || handle.feed_devices()) {
            SoundStatusLog::default().fail(&error.into());
        }
        speakers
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

    /// Takes the place of any earlier output.
    pub(super) fn connect(&self) -> mixing::Output {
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
        let mut availability = SoundStatusLog::default();
        loop {
            let error = match Device::open() {
                Ok(device) => device.play(self.connect(), || _ = availability.recover()),
                Err(error) => error,
            };
            self.state().voices = None;
            availability.fail(&error);
            thread::sleep(REOPEN_EVERY);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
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
        let is_news = !std::mem::replace(&mut self.is_silent, true);
        is_news.then(|| tracing::warn!("no sound: {error:#}")).is_some()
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
        let (mut availability, error) = (SoundStatusLog::default(), anyhow::anyhow!("unplugged"));
        let logged = [true, false, false, true, true, false, true]
            .map(|plays| if plays { availability.recover() } else { availability.fail(&error) });
        assert_eq!(logged, [false, true, false, true, false, true, true]);
    }
}
