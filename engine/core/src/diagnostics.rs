//! For debug overlays, logs and profiles.

pub use crate::client::BandwidthUse;
pub use crate::hits::trace::ShotTrace;
pub use crate::primitives::text::{is_unprintable, printable};
