//! The platform's default sound device. `Device::play` blocks until the device fails, and says why.
//! It calls `on_steady` once the device has played for [`STEADY_AFTER`].

// cpal would need ALSA's headers to build on Linux, and its library to start.
#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
pub use linux::Device;
#[cfg(not(target_os = "linux"))]
pub use portable::Device;

/// A device that opens and then fails at once, again and again, must not fill the log.
const STEADY_AFTER: std::time::Duration = std::time::Duration::from_secs(1);
