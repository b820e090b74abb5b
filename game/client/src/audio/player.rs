use super::cue::Cue;
use super::mixing::{self, Faders, Voices};
use super::volumes::Volumes;
use crate::platform::{AudioSource, AudioStream, start_audio};
use cinderkeep_assets::sound::Sound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The ambience plays this long after each frame. That outlasts a slow frame, or the gap between two maps.
const AMBIENCE_AFTER_A_FRAME: Duration = Duration::from_millis(500);
const AMBIENCE_PREVIEW: Duration = Duration::from_millis(1500);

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
    /// Never blocks. Sound starts once there is a device, and again after any loss.
    pub fn open() -> Self {
        let audio = Self::default();
        start_audio(audio.clone());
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

    fn start(&self, cues: impl IntoIterator<Item = Cue>) {
        if let Some(voices) = &mut self.state().voices {
            cues.into_iter().for_each(|cue| voices.start(cue));
        }
    }

    fn state(&self) -> MutexGuard<'_, SharedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AudioSource for AudioPlayer {
    fn connect(&self) -> AudioStream {
        let (voices, output) = mixing::start(&self.faders);
        self.state().voices = Some(voices);
        output
    }

    fn disconnect(&self) {
        self.state().voices = None;
    }
}
