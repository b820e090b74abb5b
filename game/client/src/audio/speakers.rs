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
    /// Returns at once. With no sound device, there is one warning and no sound.
    pub fn open() -> Self {
        let speakers = Self::default();
        let handle = speakers.clone();
        if let Err(error) = thread::Builder::new().name("sound".into()).spawn(move || handle.feed_devices()) {
            warn_of_silence(&error.into());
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

    /// A device that was there and is lost, as headphones are, is waited for.
    fn feed_devices(&self) {
        let mut device = match Device::open() {
            Ok(device) => device,
            Err(error) => return warn_of_silence(&error),
        };
        let mut first_loss = true;
        loop {
            let error = device.play(self.connect());
            self.state().voices = None;
            if std::mem::take(&mut first_loss) {
                warn_of_silence(&error);
            }
            device = loop {
                thread::sleep(REOPEN_EVERY);
                if let Ok(device) = Device::open() {
                    break device;
                }
            };
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn warn_of_silence(error: &anyhow::Error) {
    tracing::warn!("no sound: {error:#}");
}
