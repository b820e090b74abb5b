//! The replay format: what is recorded, how it plays, and how it bears change and damage.

mod damage;
mod evolution;
mod playback;
mod studio;
