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
pub use linux::AudioDevice;
#[cfg(not(target_os = "linux"))]
pub use portable::AudioDevice;

pub const RATE: rodio::SampleRate = rodio::SampleRate::new(48_000).unwrap();

/// An endless stream of interleaved stereo samples at [`RATE`].
pub type Output = Box<dyn rodio::Source + Send>;

/// A device counts as working only after this long, so that one that keeps opening and failing does not fill the log.
const STEADY_AFTER: std::time::Duration = std::time::Duration::from_secs(1);
