//! What anything that shows a match works out from its scenes. No rule uses it.

mod flights;
mod registry;
mod tracers;

pub use flights::{Flight, Flights};
pub use registry::{Announcement, Entry, Registries, Registry};
pub use tracers::Tracer;
