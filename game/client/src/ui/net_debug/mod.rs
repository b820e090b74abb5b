//! The network debug overlays: the net graph (F3) and the last shot (F4).

mod bandwidth;
mod graph;
mod history;
pub mod shot_trace;

pub use bandwidth::BandwidthPanel;
pub use history::NetGraph;
