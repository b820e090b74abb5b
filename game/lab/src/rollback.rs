//! What it costs a client of the `rollback` netcode to go back and simulate everyone again.

use crate::driver::Driver;
use crate::joining::join_players;
use crate::stopwatch::{quantile, time};
use crate::{FRAME, FRAMES_PER_SECOND, Progress};
use anyhow::{Context, ensure};
use cinderkeep_engine::{Client, LinkProfile, Tick};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::Cinderkeep;
use serde::Serialize;

/// How far the clients' round trips differ, in ticks, so that some are at the depth whatever their buffers.
const SPREAD_TICKS: u32 = 4;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// How many clients play the swarm's script
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(2..=64))]
    pub players: u32,
    /// How many ticks the timed frames simulate again
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(4..=14))]
    pub ticks: u32,
    /// Virtual seconds of play
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=3_600))]
    pub seconds: u32,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

/// Of whole frames: the newly confirmed tick, the ticks after it, and the scene.
#[derive(Debug, Serialize)]
pub struct Report {
    pub rollbacks: usize,
    pub median_ms: f64,
    pub p99_ms: f64,
    /// The median, of a 60 Hz frame.
    pub percent_of_frame: f64,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let server = MatchSettings::default_server_config("rollback".parse()?);
    let mut settings = MatchSettings { server, ..MatchSettings::default() };
    (settings.server.seed, settings.server.max_players) = (options.seed, options.players);
    let round_trip = |index| FRAME * options.ticks - FRAME * SPREAD_TICKS * (index + 1) / options.players;
    let links: Vec<_> =
        (0..options.players).map(|index| LinkProfile::default().with_round_trip(round_trip(index))).collect();
    let mut sandbox = join_players(settings.start()?, options.seed, &links)?;
    let mut drivers = Driver::for_players(options.players, options.seed, true);

    let (frames, mut timings) = (options.seconds * FRAMES_PER_SECOND, Vec::new());
    for frame in 0..frames {
        sandbox.advance(FRAME);
        for (index, driver) in drivers.iter_mut().enumerate() {
            let client = sandbox.client(index);
            let input =
                driver.next(client).with_context(|| format!("player {} lost its picture", index + 1))?;
            let confirmed_before = confirmed(client);
            let milliseconds = time(|| _ = sandbox.frame(index, &input));
            let client = sandbox.client(index);
            if confirmed(client) > confirmed_before && client.stats().rollback_ticks == options.ticks {
                timings.push(milliseconds);
            }
        }
        progress(f64::from(frame) / f64::from(frames));
    }
    ensure!(!timings.is_empty(), "no frame went back exactly {} ticks: raise --players", options.ticks);
    let median_ms = quantile(&mut timings, 0.5);
    Ok(Report {
        rollbacks: timings.len(),
        median_ms,
        p99_ms: quantile(&mut timings, 0.99),
        percent_of_frame: 100.0 * median_ms / (FRAME.as_secs_f64() * 1e3),
    })
}

fn confirmed(client: &Client<Cinderkeep>) -> Option<Tick> {
    client.scene().map(|scene| scene.predicted_tick() - client.stats().rollback_ticks)
}
