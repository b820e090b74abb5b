//! The overlays that show what the network does.

mod graph;
mod history;
pub mod shot_trace;

pub use graph::NetGraph;
