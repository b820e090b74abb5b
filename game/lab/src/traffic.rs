//! The bytes that the real game sends scripted players, counted in virtual time.

use crate::driver::Driver;
use crate::harness::{Harness, PacketCount};
use crate::{FRAME, FRAMES_PER_SECOND, Progress, ratio};
use cinderkeep_engine::{LinkProfile, TickRate};
use cinderkeep_host::MatchSettings;
use cinderkeep_native::start_match;
use cinderkeep_sim::{DEFAULT_MAP, PlayerCharacter};
use serde::Serialize;
use std::path::PathBuf;

/// Everyone has joined by then, and their budgets have grown to what they need.
const WARM_UP_SECONDS: u32 = 5;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// How many clients play the swarm's script
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub players: u32,
    /// A built-in map or a Tiled file
    #[arg(long, value_name = "NAME|FILE", default_value = DEFAULT_MAP)]
    pub map: PathBuf,
    /// Ticks a second
    #[arg(long, value_name = "HZ", default_value_t = 50, value_parser = clap::value_parser!(u32).range(20..=128))]
    pub tick_rate: u32,
    /// Snapshots a second [default: the tick rate]
    #[arg(long, value_name = "HZ")]
    pub snapshot_rate: Option<u32>,
    /// Every player's link. With rtt=100, acknowledgements are 100 ms late
    #[arg(long, default_value = "rtt=0")]
    pub link: LinkProfile,
    /// Virtual seconds that are counted
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3_600))]
    pub seconds: u32,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

/// Means for one client. Bytes are the engine's payload, without QUIC's.
#[derive(Debug, Serialize)]
pub struct Report {
    pub down_bytes_per_s: f64,
    pub down_packets_per_s: f64,
    pub up_bytes_per_s: f64,
    pub up_packets_per_s: f64,
    pub snapshots_per_s: f64,
    pub characters_in_view: f64,
    /// The first player's, with the largest first.
    pub down_bytes_per_s_by_field: serde_json::Map<String, serde_json::Value>,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let mut settings = MatchSettings { map: options.map.clone(), ..MatchSettings::default() };
    (settings.server.seed, settings.server.max_players) = (options.seed, options.players);
    settings.server.tick_rate = TickRate::new(options.tick_rate)?;
    settings.server.snapshot_rate = options.snapshot_rate;
    let links = vec![options.link; options.players as usize];
    let mut harness = Harness::new(start_match(&settings)?, &links, options.seed);
    let mut drivers = Driver::for_players(options.players, options.seed, true);

    let first = WARM_UP_SECONDS * FRAMES_PER_SECOND;
    let frames = first + options.seconds * FRAMES_PER_SECOND;
    let (mut down, mut up) = (PacketCount::default(), PacketCount::default());
    let (mut snapshots, mut characters) = (0, 0);
    for frame in 0..frames {
        let counts = frame >= first;
        harness.client_mut(0).profile_bandwidth(counts);
        for (index, driver) in drivers.iter_mut().enumerate() {
            // No two players' screens are in step.
            let now = FRAME * frame + FRAME * index as u32 / options.players;
            while harness.server.deadline() <= now {
                harness.tick();
                if counts {
                    harness.ensure_all_playing()?;
                    down.add(harness.sent.iter().map(|(_, packet)| packet));
                    up.add(harness.arrived.iter().map(|(.., packet)| packet));
                }
            }
            let client = harness.client(index);
            let snapshots_before = client.stats().snapshots;
            let input = driver.next(client).unwrap_or_default();
            if let Some(scene) = harness.frame(index, now, &input).filter(|_| counts) {
                characters += scene.world().iter::<PlayerCharacter>().count();
                snapshots += harness.client(index).stats().snapshots - snapshots_before;
            }
        }
        progress(f64::from(frame) / f64::from(frames));
    }
    let rate = |count: u64| ratio(count as f64, f64::from(options.seconds * options.players));
    let by_field = harness.client(0).bandwidth().into_iter().map(|it| {
        (
            format!("{} {}", it.type_name, it.field).trim_end().into(),
            (it.bytes / f64::from(options.seconds)).into(),
        )
    });
    Ok(Report {
        down_bytes_per_s_by_field: by_field.collect(),
        down_bytes_per_s: rate(down.bytes),
        down_packets_per_s: rate(down.packets),
        up_bytes_per_s: rate(up.bytes),
        up_packets_per_s: rate(up.packets),
        snapshots_per_s: rate(snapshots),
        characters_in_view: rate(characters as u64) / f64::from(FRAMES_PER_SECOND),
    })
}
