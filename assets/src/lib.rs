//! Cinderkeep's built-in maps, art and sound, embedded so that each program is one file.
//!
//! All but the maps needs the `media` feature, and is made by the programs in `sources`.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

#[cfg(feature = "media")]
pub mod figures;
#[cfg(feature = "media")]
pub mod interface;
mod maps;
#[cfg(feature = "media")]
pub mod scenery;
#[cfg(feature = "media")]
pub mod sound;

pub use maps::{BuiltInMap, DEFAULT_MAP, MAP_TEMPLATE, MAPS, TRAINING_MAP};
