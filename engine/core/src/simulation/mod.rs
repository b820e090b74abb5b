//! The rules' side of the engine: a game, its behaviours, and the step that runs them.

pub mod behaviour;
pub mod context;
pub(crate) mod event;
pub mod game;
pub mod queue;
pub mod schedule;
pub(crate) mod state;
pub mod step;
