//! The headless Cinderkeep server.

mod check_map;
mod flags;
mod signals;

use anyhow::Context;
use cinderkeep_engine::{LAG_COMPENSATION, MatchInfo, Netcode, Server};
use cinderkeep_host::program::{Failure, fail, fail_for, parse_flags, start_log};
use cinderkeep_quic::{Identity, Listener};
use cinderkeep_sim::Cinderkeep;
use flags::Flags;
use std::io::{self, Write};

fn main() {
    let flags: Flags = parse_flags();
    if let Some(command) = &flags.command {
        return command.run();
    }
    let log = start_log();
    // The match comes first, so that a wrong value leaves no file behind.
    let server = flags.settings().and_then(|it| it.start()).unwrap_or_else(|error| fail_for(&error));
    if let Err(error) = serve(&flags, server) {
        drop(log);
        fail(Failure::Failed, format!("{error:#}"));
    }
}

fn serve(flags: &Flags, server: Server<Cinderkeep>) -> anyhow::Result<()> {
    let data_dir = cinderkeep_host::data_dir(flags.data_dir.clone())?;
    let identity = Identity::load_or_create(&data_dir)?;
    let listener = Listener::bind(flags.bind, &identity)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot start the network")?.block_on(async {
        // Whoever reads the line below may signal at once.
        let signal = signals::watch().context("cannot watch for Ctrl-C")?;

        log_match(flags, server.game(), server.info());
        tracing::info!(?data_dir, "certificate fingerprint {}", identity.fingerprint());
        let _ = writeln!(io::stdout(), "listening on {}", listener.local_addr());

        let stop = async {
            let name = signal.await;
            tracing::info!("stopping on {name}");
            "the server was shut down".to_owned()
        };
        Ok(listener.serve(server, stop).await?)
    })
}

fn log_match(flags: &Flags, game: &Cinderkeep, info: MatchInfo) {
    tracing::info!(
        map = game.map().name(), mode = %game.terms().mode,
        netcode = %info.netcode, seats = flags.max_players,
        spectators = flags.max_spectators,
        bots = flags.bots,
        tick_hz = info.tick_rate.hz(),
        snapshot_hz = info.snapshot_rate,
        max_kbps = flags.max_kbps,
        needs_password = flags.password.is_some(),
        "cinderkeep-server {}",
        env!("CARGO_PKG_VERSION"),
    );
    if let Some(folder) = &flags.record {
        tracing::info!(?folder, max_mb = flags.record_max_mb, "recording every match");
    }
    if flags.reported_hits {
        tracing::info!("reported hits are on: players say what they hit, so admit only those you trust");
    }
    if info.lag_compensation() {
        tracing::info!("lag compensation is on, rewinding up to {} ms", info.max_rewind.as_millis());
    } else if info.netcode != Netcode::Snapshots {
        tracing::info!("lag compensation is off, since only the netcode snapshots has it");
    } else if LAG_COMPENSATION {
        tracing::info!("lag compensation is off, since --max-rewind-ms is 0");
    } else {
        tracing::info!("lag compensation is off; build with `--features lag-compensation` to turn it on");
    }
}
