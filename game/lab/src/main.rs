//! The command line of `cinderkeep-lab`.

mod table;

use cinderkeep_lab::{
    compare, desync_failure, directory_load, fan_out, hits, replay, replication, rollback, sandbox_match,
    soak, swarm, traffic,
};
use cinderkeep_native::exit::{Failure, fail, fail_for};
use cinderkeep_native::flags::parse_flags;
use clap::{Parser, Subcommand};
use indicatif::ProgressBar;
use serde_json::to_value;
use std::io::Write;

/// Headless Cinderkeep players and netcode measurements.
#[derive(Parser)]
#[command(version, arg_required_else_help = false)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of a table
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play on a real server with many scripted clients
    Swarm(swarm::Options),
    /// Load a directory of your own with servers and relayed players, and time its relay and its list
    Directory(directory_load::Options),
    /// Run a match of bot-driven clients in virtual time
    Match(sandbox_match::Options),
    /// Play one match under each of the five netcodes, and plot them against the round trip
    Compare(compare::Options),
    /// Count how often the server's verdict on a shot is what the shooter saw
    Hits(hits::Options),
    /// Run hours of joins, drops and map changes in virtual time, and fail if memory grows or a client diverges
    Soak(soak::Options),
    /// Read a replay to its end, and time seeking in it
    Replay(replay::Options),
    /// Count the bytes that the game sends scripted players, in virtual time
    Traffic(traffic::Options),
    /// Count the bytes of the public 500-object benchmark, and check every decoded value
    Replication(replication::Options),
    /// Time writing one tick's snapshots for many clients, and for one
    FanOut(fan_out::Options),
    /// Time a client's frames that roll back and simulate every player again
    Rollback(rollback::Options),
}

fn main() {
    if let Err(error) = run(&parse_flags()) {
        match error.downcast_ref::<cinderkeep_host::HostError>() {
            Some(error) => fail_for(error),
            None => fail(Failure::Failed, format!("{error:#}")),
        }
    }
}

fn run(arguments: &Arguments) -> anyhow::Result<()> {
    const STEPS: u64 = 100;
    let bar = ProgressBar::new(STEPS).with_finish(indicatif::ProgressFinish::AndClear);
    let progress = |share: f64| bar.set_position((share * STEPS as f64) as u64);
    let (report, failure) = match &arguments.command {
        Command::Swarm(options) => {
            let report = swarm::run(options, &progress)?;
            let failure =
                |first| format!("{} of {} players failed; {first}", report.errors.len(), options.players);
            (to_value(&report)?, report.errors.first().map(failure))
        }
        Command::Match(options) => {
            let report = sandbox_match::run(options, &progress)?;
            (to_value(&report)?, desync_failure(report.desyncs))
        }
        Command::Compare(options) => {
            let report = compare::run(options, &progress)?;
            (to_value(&report)?, desync_failure(report.netcodes.iter().map(|it| it.desyncs).sum()))
        }
        Command::Directory(options) => (to_value(directory_load::run(options, &progress)?)?, None),
        Command::Hits(options) => (to_value(hits::run(options, &progress)?)?, None),
        Command::Soak(options) => {
            let report = soak::run(options, &progress, &mut |_| {})?;
            (to_value(&report)?, report.failure())
        }
        Command::Replay(options) => (to_value(replay::run(options, &progress)?)?, None),
        Command::Traffic(options) => (to_value(traffic::run(options, &progress)?)?, None),
        Command::Replication(options) => {
            let report = replication::run(options, &progress)?;
            (to_value(&report)?, desync_failure(report.mismatches))
        }
        Command::FanOut(options) => {
            let report = fan_out::run(options, &progress)?;
            (to_value(&report)?, desync_failure(report.mismatches))
        }
        Command::Rollback(options) => (to_value(rollback::run(options, &progress)?)?, None),
    };
    drop(bar);
    let text = if arguments.json { format!("{report}\n") } else { table::render(&report) };
    std::io::stdout().write_all(text.as_bytes())?;
    failure.map_or(Ok(()), |failure| Err(anyhow::anyhow!(failure)))
}
