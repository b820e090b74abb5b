//! The settings of a match.

pub mod match_info;
pub mod netcode;
pub mod server;
pub mod tick_rate;
