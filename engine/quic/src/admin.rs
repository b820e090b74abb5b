//! A channel for an operator's commands, on the game's own port. What the commands are is up to the game.

pub use crate::requests::{AdminChannel, AdminSecret, AdminSecretError, administer};
