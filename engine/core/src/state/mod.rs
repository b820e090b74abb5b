//! What a world is made of, and how it maps to whole numbers.

pub mod collections;
pub(crate) mod declared;
pub mod history;
pub mod inspection;
pub mod items;
pub mod layout;
pub mod scalars;
pub mod schema;
pub mod shape;
pub(crate) mod spawn_counts;
pub mod table;
mod track;
pub mod value;
pub mod world;
