//! Scenes played at the slowest, the usual and the fastest tick rate.

mod flight;
mod pushing;
mod resting;
mod robustness;
mod yard;
