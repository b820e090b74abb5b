//! The engine's guarantees, proved through its public API on the virtual clock.

mod arena;
mod atlas;
mod budget;
mod callbacks;
mod clock;
mod connections;
mod custody;
mod download_guards;
mod downloads;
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
mod spectator_views;
mod spectators;
mod sync_test;
mod turn_policies;
mod turns;
mod worlds;
