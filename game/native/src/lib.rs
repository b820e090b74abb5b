//! What Cinderkeep's desktop programs need from the operating system.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod environment;
pub mod exit;
pub mod flags;
mod host;
pub mod invitation;
pub mod lan;
pub mod log;
mod map_library;
mod map_watcher;
pub mod recording;
mod services;
pub mod signals;
pub mod upnp;
pub mod web_bundle;

pub use environment::{NO_MULTICAST, NoDataDir, data_dir, random_seed};
pub use host::Host;
pub use map_watcher::MapWatcher;
pub use services::{NativeServices, start_match};
