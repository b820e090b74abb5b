//! What the log says of the settings.

use cinderkeep_engine::{LAG_COMPENSATION, Netcode};
use cinderkeep_host::{HostSettings, MatchSettings};

pub fn write(host: &HostSettings) {
    tracing::info!(
        name = host.name,
        max_rooms = host.max_rooms,
        "cinderkeep-server {}",
        env!("CARGO_PKG_VERSION")
    );
    for (room, settings) in &host.rooms {
        let _room = tracing::info_span!("room", room).entered();
        write_match("a room", settings.server.max_players, settings);
    }
    for pool in &host.pools {
        let _pool = tracing::info_span!("pool", pool = pool.name, least = pool.least).entered();
        write_match("a quick-match pool", pool.most, &pool.settings);
    }
}

fn write_match(what: &str, seats: u32, settings: &MatchSettings) {
    let (server, netcode) = (&settings.server, settings.server.netcode());
    tracing::info!(
        map = settings.map.display().to_string(), mode = %settings.rules.mode, %netcode, seats,
        spectators = server.max_spectators,
        bots = settings.bots,
        tick_hz = server.tick_rate.hz(),
        snapshot_hz = server.snapshot_rate,
        needs_password = server.password.is_some(),
        "{what}",
    );
    if let Some(record) = &settings.record {
        tracing::info!(
            folder = record.dir.display().to_string(),
            max_bytes = record.max_bytes,
            "recording every match"
        );
    }
    if settings.reported_hits {
        tracing::info!("reported hits are on: players say what they hit, so admit only those you trust");
    }
    if !server.max_rewind.is_zero() {
        tracing::info!("lag compensation is on, rewinding up to {} ms", server.max_rewind.as_millis());
    } else if netcode != Netcode::Snapshots {
        tracing::info!("lag compensation is off, since only the netcode snapshots has it");
    } else if LAG_COMPENSATION {
        tracing::info!("lag compensation is off, since --max-rewind-ms is 0");
    } else {
        tracing::info!("lag compensation is off; build with `--features lag-compensation` to turn it on");
    }
}
