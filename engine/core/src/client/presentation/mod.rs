//! Fills a frame's scene with objects and events.

mod event_matching;
pub mod events;
pub mod objects;
