//! The engine's guarantees, proved through its public API on the virtual clock.

mod arena;
mod budget;
mod callbacks;
mod clock;
mod connections;
mod custody;
mod events;
mod hits;
mod inputs;
mod interest;
mod interpolation;
mod lifecycle;
mod prediction;
mod replication;
mod rpcs;
mod spawning;
mod sync_test;
mod turn_policies;
mod turns;
mod worlds;
