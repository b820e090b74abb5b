//! For debug overlays, logs and profiles.

pub use crate::client::BandwidthUse;
