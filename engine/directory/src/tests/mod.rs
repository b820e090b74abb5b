//! The three state machines together, on a simulated network with NATs, in virtual time.

mod abuse;
mod joining;
mod list;
mod network;
mod world;
