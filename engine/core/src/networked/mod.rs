//! How Rust values map to 32-bit words: what `#[derive(Networked)]` implements.

pub mod collections;
pub mod item_changes;
pub mod layout;
pub mod scalars;
pub mod shape;
pub mod value;
