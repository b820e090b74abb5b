//! Everything that depends on the operating system: the window, input devices, audio output, threads and fonts.

pub mod audio_output;
pub mod background;
pub mod devices;
pub mod system_fonts;
pub mod window;
