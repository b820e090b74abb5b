//! What it costs a server to write one tick's snapshots for many clients.
//!
//! Real clients play once, and their packets are captured. A second server is then fed those and timed alone,
//! since running the clients too would evict its CPU caches. It must send the same bytes as the first.

use crate::Progress;
use crate::bench_game::motion::{TICK_RATE, Workload};
use crate::bench_game::{BenchGame, Mover, verifier::Verifier};
use crate::harness::{Arrival, Harness, PacketCount};
use crate::stopwatch::{quantile, time};
use cinderkeep_engine::{ConnectionId, LinkProfile, Packet, Server};
use serde::Serialize;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(1_000 / TICK_RATE as u64);
/// Everyone has joined by then, and the server's history is full.
const WARM_UP_TICKS: u32 = 4 * TICK_RATE;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// How many objects wander
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = clap::value_parser!(u32).range(1..=5_000))]
    pub objects: u32,
    /// How many clients are sent all of them
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub clients: u32,
    /// Every client's link, such as loss=5. Without an rtt, acknowledgements are 2 to 10 ticks old
    #[arg(long, default_value = "rtt=0")]
    pub link: LinkProfile,
    /// How many ticks are timed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub ticks: u32,
    /// How many times they are run
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub repeats: u32,
    /// Decides what the objects and the links do
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// The median, from taking in the acknowledgements to the last finished datagram.
    pub ms_per_tick: f64,
    /// The same, for the slowest tick in a hundred. Ticks include the fitting of entropy models.
    pub p99_ms: f64,
    /// The median time spent handling the clients' datagrams.
    pub receiving_ms: f64,
    pub one_client_ms: f64,
    pub times_one_client: f64,
    /// Payload.
    pub bytes_per_client_tick: f64,
    /// Decoded values that differ from the server's.
    pub mismatches: u64,
    /// Of one state for each object, client and tick, the share that was drawn exactly.
    pub exact_share: f64,
}

/// The packets of one run, as its server saw them.
#[derive(Default)]
struct CapturedRun {
    clients: u32,
    /// For each tick what arrived, and a hash of what was sent.
    ticks: Vec<(Vec<Arrival>, u64)>,
    sent: PacketCount,
    verifier: Verifier,
}

#[derive(Default)]
struct Cost {
    whole_ms: Vec<f64>,
    receiving_ms: Vec<f64>,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let (all, one) = (capture(options, options.clients, progress)?, capture(options, 1, &|_| ())?);
    let (mut cost, mut cost_of_one) = (Cost::default(), Cost::default());
    // Alternate, so that a slow spell of the machine affects both.
    for _ in 0..options.repeats {
        time_server(options, &all, &mut cost)?;
        time_server(options, &one, &mut cost_of_one)?;
    }
    let ms_per_tick = quantile(&mut cost.whole_ms, 0.5);
    let one_client_ms = quantile(&mut cost_of_one.whole_ms, 0.5);
    let snapshots = f64::from(options.clients * options.ticks);
    Ok(Report {
        ms_per_tick,
        p99_ms: quantile(&mut cost.whole_ms, 0.99),
        receiving_ms: quantile(&mut cost.receiving_ms, 0.5),
        one_client_ms,
        times_one_client: ms_per_tick / one_client_ms,
        bytes_per_client_tick: all.sent.bytes as f64 / snapshots,
        mismatches: all.verifier.mismatches + one.verifier.mismatches,
        exact_share: all.verifier.exact_states as f64 / snapshots / f64::from(options.objects),
    })
}

/// The first client's acknowledgements are 6 ticks old, so that a lone one stands for the mean.
fn link_of(client: u32, link: LinkProfile) -> LinkProfile {
    let age_ticks = 2 + (client + 4) % 9;
    let has_round_trip = link != link.with_round_trip(Duration::ZERO);
    // An acknowledgement also waits for a frame, and then for the next tick.
    if has_round_trip { link } else { link.with_round_trip(TICK * (age_ticks - 1)) }
}

fn capture(options: &Options, clients: u32, progress: Progress<'_>) -> anyhow::Result<CapturedRun> {
    let (server, mut mover) = Mover::start(Workload::Wander, options.objects, options.seed)?;
    let links: Vec<_> = (0..clients).map(|client| link_of(client, options.link)).collect();
    let mut harness = Harness::new(server, &links, options.seed);
    let mut run = CapturedRun { clients, ..CapturedRun::default() };
    for tick in 0..WARM_UP_TICKS + options.ticks {
        mover.step(&mut harness.server);
        let now = harness.tick();
        run.verifier.note_tick(&harness.server);
        run.ticks.push((harness.arrived.clone(), hash(&harness.sent)));
        let counts = tick >= WARM_UP_TICKS;
        if counts {
            harness.ensure_all_playing()?;
            run.sent.add(harness.sent.iter().map(|(_, packet)| packet));
        }
        for client in 0..links.len() {
            if let Some(scene) = harness.frame(client, now + TICK * 3 / 4, &()).filter(|_| counts) {
                run.verifier.check(scene);
            }
        }
        progress(f64::from(tick) / f64::from(WARM_UP_TICKS + options.ticks));
    }
    Ok(run)
}

// Not inlined, so that a profile can tell it from the capture.
#[inline(never)]
fn time_server(options: &Options, run: &CapturedRun, cost: &mut Cost) -> anyhow::Result<()> {
    let (mut server, mut mover) = Mover::start(Workload::Wander, options.objects, options.seed)?;
    server.advance(Duration::ZERO);
    (0..run.clients).for_each(|_| _ = server.connect(Duration::ZERO));
    let (mut inbox, mut sent) = (Vec::new(), Vec::new());
    for (tick, (arrived, expected)) in (0..).zip(&run.ticks) {
        mover.step(&mut server);
        inbox.clone_from(arrived);
        let receiving =
            time(|| inbox.drain(..).for_each(|(at, from, packet)| server.handle(at, from, packet)));
        let writing = time(|| write(&mut server, &mut sent));
        anyhow::ensure!(hash(&sent) == *expected, "the timed server sent other bytes at tick {tick}");
        while server.poll_event().is_some() {}
        if tick >= WARM_UP_TICKS {
            cost.whole_ms.push(receiving + writing);
            cost.receiving_ms.push(receiving);
        }
    }
    Ok(())
}

/// Freeing the last tick's datagrams is part of the cost.
fn write(server: &mut Server<BenchGame>, sent: &mut Vec<(ConnectionId, Packet)>) {
    sent.clear();
    server.advance(server.deadline());
    sent.extend(std::iter::from_fn(|| server.poll_transmit()));
    server.do_deferred_work();
}

fn hash(sent: &[(ConnectionId, Packet)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (_, packet) in sent {
        if let Packet::Datagram(bytes) = packet {
            bytes.hash(&mut hasher);
        }
    }
    hasher.finish()
}
