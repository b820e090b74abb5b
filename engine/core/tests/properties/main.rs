//! What holds for any history on any link, tried on seeded random ones through the public API.

mod callbacks;
mod codec;
mod collections;
mod draw;
mod handovers;
mod history;
mod indexes;
mod mispredictions;
mod presses;
mod session;
mod trial;
mod zoo;
