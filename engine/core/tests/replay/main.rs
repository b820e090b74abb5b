//! The replay format: what is recorded, how it plays, and how it copes with changed types and with damage.

mod damage;
mod evolution;
mod helpers;
mod playback;
