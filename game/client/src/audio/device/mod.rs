//! The platform's default sound device. `Device::play` blocks until the device fails, and says why.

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
