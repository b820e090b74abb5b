//! The networked state: the schema, the world's objects, their history, and who may see them.

pub(crate) mod declared;
pub mod desync;
pub mod history;
pub mod inspection;
pub mod interest;
pub mod relative;
pub mod schema;
mod slots;
pub(crate) mod spawn_counts;
pub mod state_list;
pub mod table;
mod track;
pub mod world;
