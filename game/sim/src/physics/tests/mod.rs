//! Scenes played at the slowest, the usual and the fastest tick rate.

mod moving;
mod pushing;
mod ramps;
mod resting;
mod robustness;
mod world;
