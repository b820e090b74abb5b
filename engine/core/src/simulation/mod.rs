//! The rules' side of the engine: a game, its behaviours, and the step that runs them.

pub mod attachment;
pub mod behaviour;
pub mod context;
pub mod custody;
pub(crate) mod event;
pub mod game;
pub mod motion_check;
pub mod peer_state;
pub mod schedule;
pub(crate) mod state;
pub mod step;
