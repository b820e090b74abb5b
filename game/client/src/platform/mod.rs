//! Everything that depends on the system: the window, input devices, audio output, storage, threads, time and fonts.
//!
//! `desktop` and `browser` offer the same names, and the rest of the client uses them only through this module.

pub mod background;
#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
pub mod devices;
pub mod graphics;
#[cfg(any(test, target_family = "wasm"))]
mod packed_sound;

#[cfg(target_family = "wasm")]
use browser as system;
#[cfg(not(target_family = "wasm"))]
use desktop as system;

pub use system::{
    IS_BROWSER, Instant, decode_sound, layout_of_version_1, random_secret, random_seed, search_system_fonts,
    start_audio, storage, window,
};

use std::sync::mpsc::{Receiver, Sender};

pub const AUDIO_RATE: rodio::SampleRate = rodio::SampleRate::new(48_000).unwrap();
/// A batch is flushed once it has this many vertices. The buffers have room for the shape that crosses the limit.
pub const BATCH_VERTICES: usize = 4_000;

/// An endless stream of interleaved stereo samples at [`AUDIO_RATE`].
pub type AudioStream = Box<dyn rodio::Source + Send>;

/// What plays through the sound device, whenever there is one.
pub trait AudioSource: Send + 'static {
    /// Starts a new stream, which replaces any earlier one.
    fn connect(&self) -> AudioStream;

    fn disconnect(&self);
}

/// Takes letters that no loaded font has, and in time gives the system's fonts for them.
pub struct FontSearch {
    pub requests: Sender<Vec<char>>,
    pub arrivals: Receiver<egui::FontData>,
}

fn macroquad_conf(window: macroquad::miniquad::conf::Conf) -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: window,
        draw_call_vertex_capacity: BATCH_VERTICES * 2,
        draw_call_index_capacity: BATCH_VERTICES * 6,
        ..Default::default()
    }
}
