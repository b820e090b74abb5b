//! Headless Cinderkeep players, and measurements of the netcode.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

pub mod compare;
pub mod fan_out;
mod flock;
pub mod hits;
pub mod replay;
pub mod replication;
mod rig;
pub mod rollback;
pub mod sandbox_match;
mod script;
pub mod soak;
mod stopwatch;
pub mod swarm;
pub mod traffic;

use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Server};
use cinderkeep_sim::Cinderkeep;
use std::time::Duration;

/// Every headless player draws 60 frames a second.
const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES_PER_SECOND: u32 = 60;

/// Told what share of a run is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);

/// A sandbox with a client on each link, all of them playing and with their clocks in step.
fn seat_players(
    server: Server<Cinderkeep>,
    seed: u64,
    links: &[LinkProfile],
) -> anyhow::Result<Sandbox<Cinderkeep>> {
    const PATIENCE: Duration = Duration::from_secs(60);
    const SETTLING: Duration = Duration::from_secs(3);
    let mut sandbox = Sandbox::new(server, seed);
    for (index, link) in links.iter().enumerate() {
        sandbox.join(JoinRequest::new(&format!("Player {}", index + 1)), *link);
    }
    while let Some(late) = (0..links.len()).find(|index| sandbox.client(*index).scene().is_none()) {
        anyhow::ensure!(
            sandbox.now() < PATIENCE,
            "player {} could not join over the link {}",
            late + 1,
            links[late]
        );
        sandbox.run(FRAME, |_, _| Default::default());
    }
    sandbox.run(SETTLING, |_, _| Default::default());
    Ok(sandbox)
}

/// `part / whole`, or 0 if there is no whole.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
