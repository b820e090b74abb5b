//! Entropy coding of states. Each 32-bit word is estimated from its baselines, and the error is range coded with
//! probabilities that the server trains on its own match. Nothing here knows of clients or datagrams.

mod estimator;
pub mod model;
mod model_format;
pub mod model_set;
mod probabilities;
pub mod range;
pub mod side_info;
mod state_coder;
mod symbol;
#[cfg(test)]
mod tests;
pub mod training;
