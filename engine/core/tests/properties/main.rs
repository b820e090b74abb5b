//! Property tests through the public API, on seeded random worlds and links.

mod callbacks;
mod codec;
mod collections;
mod handovers;
mod indexes;
mod mispredictions;
mod presses;
mod random_edits;
mod random_values;
mod session;
mod test_game;
mod trial;
