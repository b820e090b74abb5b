//! The public 500-object benchmark: what one client is sent, in virtual time.

pub use crate::bench_game::motion::Workload;

use crate::bench_game::motion::TICK_RATE;
use crate::bench_game::{Mover, verifier::Verifier};
use crate::harness::{Harness, PacketCount};
use crate::{FRAME, FRAMES_PER_SECOND, Progress};
use cinderkeep_engine::{LinkProfile, Packet, Tick};
use serde::Serialize;

/// Time for joining, and for the client's scene to pass the last tick that counts.
const MARGIN_TICKS: u32 = 3 * TICK_RATE;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// How the objects move
    #[arg(long)]
    pub workload: Workload,
    /// The client's link, such as rtt=100
    #[arg(long, default_value = "rtt=0")]
    pub link: LinkProfile,
    /// How many objects move
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=5_000))]
    pub objects: u32,
    /// Virtual seconds that are counted
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=600))]
    pub seconds: u32,
    /// Decides what the objects and the link do
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// Of 1,000 bytes, with 77 bytes of headers a datagram.
    pub kilobytes_per_s: f64,
    pub datagrams_per_s: f64,
    /// Payload only.
    pub bits_per_object: f64,
    /// Decoded values that differ from the server's.
    pub mismatches: u64,
    /// Of one state for each object and tick, those that the client drew exactly, and the rest.
    pub exact_states: u64,
    pub missed_states: u64,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let (server, mut mover) = Mover::start(options.workload, options.objects, options.seed)?;
    let mut harness = Harness::new(server, &[options.link], options.seed);
    let ticks = options.seconds * TICK_RATE;
    let counted = Tick(MARGIN_TICKS)..Tick(MARGIN_TICKS + ticks);
    let (mut verifier, mut volume, mut drawn) = (Verifier::default(), PacketCount::default(), None);
    while harness.server.tick() < counted.end + MARGIN_TICKS {
        mover.step(&mut harness.server);
        let now = harness.tick();
        verifier.note_tick(&harness.server);
        if counted.contains(&harness.server.tick()) {
            harness.ensure_all_playing()?;
            volume.add(harness.sent.iter().map(|(_, packet)| packet));
        }
        for frame in 0..FRAMES_PER_SECOND / TICK_RATE {
            let Some(scene) = harness.frame(0, now + FRAME / 2 + FRAME * frame, &()) else { continue };
            if drawn.replace(scene.tick()) != Some(scene.tick()) && counted.contains(&scene.tick()) {
                verifier.check(scene);
            }
        }
        progress(f64::from(harness.server.tick().0) / f64::from(ticks + 2 * MARGIN_TICKS));
    }
    let (seconds, states) = (f64::from(options.seconds), u64::from(ticks * options.objects));
    Ok(Report {
        kilobytes_per_s: (volume.bytes + volume.packets * Packet::HEADER_BYTES as u64) as f64 / 1e3 / seconds,
        datagrams_per_s: volume.packets as f64 / seconds,
        bits_per_object: (8 * volume.bytes) as f64 / states as f64,
        mismatches: verifier.mismatches,
        exact_states: verifier.exact_states,
        missed_states: states - verifier.exact_states,
    })
}
