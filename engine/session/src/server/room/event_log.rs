//! Logs who joins and leaves a room.

use cinderkeep_engine::ConnectionId;
use cinderkeep_engine::host::ServerEvent;
use core::net::SocketAddr;

pub(super) fn connection_of(event: &ServerEvent) -> Option<ConnectionId> {
    match event {
        ServerEvent::Joined { connection, .. }
        | ServerEvent::Spectating { connection, .. }
        | ServerEvent::Unseated { connection, .. }
        | ServerEvent::Downloading { connection, .. }
        | ServerEvent::Left { connection, .. }
        | ServerEvent::Dropped { connection, .. }
        | ServerEvent::Returned { connection, .. }
        | ServerEvent::Desynced { connection, .. }
        | ServerEvent::Refused { connection, .. } => Some(*connection),
        _ => None,
    }
}

/// Refusals are left out. Strangers can cause thousands, so the access control logs those at a limited rate.
pub(super) fn log(room: &str, event: &ServerEvent, address: Option<SocketAddr>, leaver: Option<&str>) {
    let address = address.map(tracing::field::display);
    match event {
        ServerEvent::Joined { player, name, .. } => tracing::info!(%room, %player, name, address, "joined"),
        ServerEvent::Spectating { player, name, .. } => {
            tracing::info!(%room, %player, name, address, "spectating");
        }
        ServerEvent::Unseated { player, reason, .. } => {
            tracing::info!(%room, %player, reason, address, "moved to the spectators");
        }
        ServerEvent::Downloading { player, bytes, .. } => {
            tracing::info!(%room, %player, bytes, address, "downloading");
        }
        ServerEvent::Left { player, reason, .. } => {
            tracing::info!(%room, %player, name = leaver, reason, address, "left");
        }
        ServerEvent::Dropped { player, reason, .. } => {
            tracing::info!(%room, %player, reason, address, "dropped, and may reconnect");
        }
        ServerEvent::Returned { player, .. } => tracing::info!(%room, %player, address, "reconnected"),
        ServerEvent::Desynced { player, report, .. } => {
            tracing::warn!(%room, %player, report, address, "a client diverged, and is repaired");
        }
        _ => {}
    }
}
