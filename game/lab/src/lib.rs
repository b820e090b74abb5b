//! Headless Cinderkeep players, and measurements of the netcode.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

pub mod compare;
mod driver;
pub mod fan_out;
mod flock;
pub mod hits;
mod referee;
pub mod replay;
pub mod replication;
mod rig;
pub mod rollback;
pub mod sandbox_match;
mod script;
mod seating;
pub mod soak;
mod stopwatch;
pub mod swarm;
pub mod traffic;

use std::time::Duration;

/// Every headless player draws 60 frames a second.
const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES_PER_SECOND: u32 = 60;

/// Told what share of a run is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);

/// `part / whole`, or 0 if there is no whole.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
