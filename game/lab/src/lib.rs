//! Headless Cinderkeep players, and measurements of the netcode.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod bench_game;
pub mod compare;
pub mod directory_load;
mod driver;
pub mod fan_out;
mod harness;
pub mod hits;
mod joining;
mod oracle;
pub mod replay;
pub mod replication;
pub mod rollback;
pub mod sandbox_match;
mod script;
pub mod soak;
mod stopwatch;
pub mod swarm;
pub mod traffic;

use std::time::Duration;

/// Every headless player draws 60 frames a second.
const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES_PER_SECOND: u32 = 60;

/// Called with the share of a run that is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);

/// Why a run fails, if it has any desyncs.
pub fn desync_failure(desyncs: u64) -> Option<String> {
    (desyncs > 0).then(|| format!("clients differed from the server {desyncs} times"))
}

/// `part / whole`, or 0 if there is no whole.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
