//! Linux, Windows and macOS. The workarounds for miniquad's input bugs are all here.

mod audio_output;
mod clipboard;
mod gamepad;
mod miniquad_input;
pub mod storage;
pub mod system_fonts;
pub mod window;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

pub use audio_output::{decode_sound, start_audio};
pub use cinderkeep_native::random_seed;
pub use clipboard::Clipboard;
pub use std::time::Instant;
pub use system_fonts::search_system_fonts;

use super::devices::{KeyboardLayout, PadEvent, PadId, WindowInput};
use miniquad_input::MiniquadInput;
use std::sync::{LazyLock, mpsc};
use std::thread;

pub const IS_BROWSER: bool = false;

type Job = Box<dyn FnOnce() + Send>;

/// If no thread can start, `work` is dropped, as it is when it panics.
pub(super) fn spawn(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = thread::Builder::new().spawn(work) {
        tracing::warn!("cannot start a thread: {error}");
    }
}

/// Runs `job` after all earlier ones, on one thread.
pub(super) fn enqueue(job: Job) {
    static QUEUE: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        spawn(move || jobs.into_iter().for_each(|job| job()));
        sender
    });
    // If a job has panicked and ended that thread, this one's values are dropped here.
    let _ = QUEUE.send(job);
}

pub(super) fn open_input(pads: mpsc::Sender<(PadId, PadEvent)>) -> Box<dyn WindowInput> {
    gamepad::watch(pads);
    #[cfg(target_os = "linux")]
    match x11::X11Input::attach(&window::opening_title(), window::TITLE) {
        Ok(input) => return Box::new(input),
        Err(error) => {
            tracing::warn!("keys go by their letters, since X11 does not tell their places: {error:#}")
        }
    }
    Box::new(MiniquadInput::new())
}

/// The layout whose letters named the keys in version 1 of the settings. Only X11 used letters, not physical keys.
pub fn layout_of_version_1() -> KeyboardLayout {
    #[cfg(all(target_os = "linux", not(test)))]
    if let Ok(layout) = x11::first_layout() {
        return layout;
    }
    KeyboardLayout::default()
}

pub fn random_secret() -> [u8; 32] {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).expect("the system has randomness, or TLS could not work either");
    secret
}
