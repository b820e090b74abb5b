//! Match commands, votes, keys and results, on a simulated network in virtual time.

mod commands;
mod crowds;
mod harness;
mod keys;
mod results;
mod teams;
mod votes;
