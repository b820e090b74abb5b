//! Match commands, votes, keys and results, on a simulated network in virtual time.

mod commands;
mod harness;
mod keys;
mod results;
mod teams;
mod votes;
