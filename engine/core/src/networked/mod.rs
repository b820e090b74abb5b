//! How Rust values map to 32-bit words: what `#[derive(Networked)]` implements.

mod compounds;
pub mod custom;
pub mod field_probe;
pub mod item_changes;
pub mod layout;
pub mod list;
pub mod map;
mod rotation;
pub mod scalars;
pub mod shape;
pub mod text;
pub mod value;
