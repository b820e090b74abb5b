//! WebAssembly in the page of `game/web`, whose scripts do all that needs the browser's own interfaces.

mod audio_output;
mod input;
mod keys;
pub mod log;
pub mod page;
pub mod storage;
mod time;
pub mod window;

pub use audio_output::{decode_sound, start_audio};
pub(super) use input::open_input;
pub use time::Instant;

use super::{FontSearch, devices::KeyboardLayout};
use page::Request;
use std::sync::mpsc::{self, Receiver};

pub const IS_BROWSER: bool = true;

pub fn random_seed() -> u64 {
    let [high, low]: [u32; 2] = page::ask(&Request::RandomWords);
    u64::from(high) << 32 | u64::from(low)
}

/// The page's random words are fit for secrets.
pub fn random_secret() -> [u8; 32] {
    let words = [(); 4].map(|()| random_seed().to_le_bytes());
    std::array::from_fn(|index| words.as_flattened()[index])
}

/// A page may not read the system's fonts.
pub fn search_system_fonts() -> FontSearch {
    FontSearch { requests: mpsc::channel().0, arrivals: mpsc::channel().1 }
}

/// No browser has stored version 1 of the settings.
pub fn layout_of_version_1() -> KeyboardLayout {
    KeyboardLayout::default()
}

pub(super) fn spawn(work: impl FnOnce()) {
    work();
}

pub(super) fn enqueue(job: Box<dyn FnOnce() + Send>) {
    job();
}

#[derive(Default)]
pub struct Clipboard {}

impl Clipboard {
    pub fn copy(&mut self, text: String) {
        page::tell(&Request::Copy { text: &text });
    }

    /// It gives nothing. The browser pastes by itself, and the page sends that as typed text.
    pub fn read() -> Receiver<String> {
        mpsc::channel().1
    }
}
