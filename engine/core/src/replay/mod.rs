//! Replays: recorded matches that every later build can play. There is no I/O here.
//!
//! [`Server::observe`](crate::Server::observe) hands out a [`Frame`] for each tick, an [`Encoder`]
//! turns frames into bytes on any thread, and a [`Player`] turns those into the [`Scene`](crate::Scene)
//! that a client would draw. States and events are stored with their schema and matched by name,
//! so the rules and the types may change in between. No codec is shared with the wire.
//! On a client, a [`Sampler`] makes the frames.

mod block;
mod block_store;
mod chunks;
mod encoder;
mod error;
mod events;
mod frame;
mod header;
mod models;
mod player;
mod range;
mod sampler;
pub(crate) mod saved_world;
mod states;
mod summary;
mod translation;

pub use encoder::Encoder;
pub use error::ReplayError;
pub use frame::Frame;
pub use player::Player;
pub use sampler::Sampler;
pub use summary::Summary;

const VERSION: u32 = 1;
