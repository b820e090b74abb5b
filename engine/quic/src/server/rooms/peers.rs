//! The connections in one room: what goes to them, and what is logged and counted of them.

use super::control::Person;
use super::counters::Counters;
use super::orders::Arrival;
use crate::server::guest::{Reservation, Sender};
use crate::server::network::{Network, Packets};
use cinderkeep_engine::internal::{Attendee, ServerEvent};
use cinderkeep_engine::{ConnectionId, Game, Packet, PlayerId, Server};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};
use std::{net::SocketAddr, sync::Arc};

#[derive(Default)]
pub(super) struct Peers {
    connected: BTreeMap<ConnectionId, Peer>,
    /// Of those whose seat is held, so that a ban can find them.
    last_addresses: HashMap<PlayerId, SocketAddr>,
    reservations: HashMap<PlayerId, Reservation>,
}

struct Peer {
    sender: Arc<Sender>,
    /// Bytes sent and received, and packets sent and lost, as last counted.
    counted: [u64; 4],
    /// As last reported to the shared rate of downloads.
    reported: Packets,
}

impl Peer {
    fn count(&mut self, counters: &mut Counters) {
        let stats = self.sender.stats();
        let now = [stats.udp_tx.bytes, stats.udp_rx.bytes, stats.path.sent_packets, stats.path.lost_packets];
        let Counters { bytes_sent, bytes_received, packets_sent, packets_lost, round_trip, .. } = counters;
        for (at, total) in [bytes_sent, bytes_received, packets_sent, packets_lost].into_iter().enumerate() {
            *total += now[at].saturating_sub(self.counted[at]);
        }
        round_trip.observe(stats.path.rtt);
        self.counted = now;
    }
}

impl Peers {
    pub fn add(&mut self, connection: ConnectionId, sender: Arc<Sender>) {
        self.connected.insert(connection, Peer { sender, counted: [0; 4], reported: Packets::default() });
    }

    /// Until `player` has left.
    pub fn keep_reservation(&mut self, player: PlayerId, reservation: Reservation) {
        self.reservations.insert(player, reservation);
    }

    /// While anything is downloaded from the server, reports how this room fares and takes its part of the rate.
    /// Returns whether the room has downloads of its own.
    pub fn share_download_rate<G: Game>(
        &mut self,
        server: &mut Server<G>,
        room: &str,
        (now, at): (Duration, Instant),
    ) -> bool {
        let (mut packets, mut has_downloads) = (Packets::default(), false);
        for connection in server.downloading() {
            let Some(peer) = self.connected.get_mut(&connection) else { continue };
            let path = peer.sender.stats().path;
            let total = Packets { sent: path.sent_packets, lost: path.lost_packets };
            packets.sent += total.sent.saturating_sub(peer.reported.sent);
            packets.lost += total.lost.saturating_sub(peer.reported.lost);
            (peer.reported, has_downloads) = (total, true);
        }
        if let Some(mut shared) = self.network().map(Network::download_rate)
            && (has_downloads || shared.is_active())
        {
            shared.update(room, server.client_loads(now).collect(), packets, at);
            server.limit_downloads(|address| shared.rate_for(address));
        }
        has_downloads
    }

    pub fn remove(&mut self, connection: ConnectionId, counters: &mut Counters) {
        if let Some(mut peer) = self.connected.remove(&connection) {
            peer.count(counters);
        }
    }

    fn network(&self) -> Option<&Network> {
        self.connected.values().next().map(|it| it.sender.network())
    }

    /// Reads the socket. Returns whether a task has a message or a close to pass on.
    pub fn gather(&self) -> bool {
        self.network().is_some_and(Network::gather)
    }

    /// Adds the datagrams that have been read, in the order of their arrival.
    pub fn take_datagrams(&self, arrivals: &mut Vec<Arrival>) {
        for (&connection, peer) in &self.connected {
            let take = |at, bytes| arrivals.push(Arrival { connection, at, packet: Packet::Datagram(bytes) });
            peer.sender.take_datagrams(take);
        }
        arrivals.sort_by_key(|it| it.at);
    }

    fn get(&self, connection: ConnectionId) -> Option<&Sender> {
        self.connected.get(&connection).map(|it| &*it.sender)
    }

    pub fn describe(&self, attendee: Attendee<'_>) -> Person {
        let Attendee { player, name, is_spectator, connection, round_trip, is_downloading, .. } = attendee;
        let address = connection.and_then(|it| self.get(it)).map(Sender::address);
        let address = address.or(self.last_addresses.get(&player).copied());
        Person {
            player,
            name: name.replace(char::is_control, " "),
            is_spectator,
            is_downloading,
            address,
            round_trip,
        }
    }

    pub fn count(&mut self, counters: &mut Counters) {
        self.connected.values_mut().for_each(|peer| peer.count(counters));
    }

    pub fn close_all(&mut self, reason: &str) {
        std::mem::take(&mut self.connected).values().for_each(|peer| peer.sender.close(reason));
    }

    /// Logs and sends what `server` has for them. Returns whether anyone's standing may have changed.
    pub fn flush<G: Game>(&mut self, server: &mut Server<G>, room: &str, counters: &mut Counters) -> bool {
        let mut has_news = false;
        while let Some(event) = server.poll_event() {
            self.log(room, &event);
            has_news = true;
            if let ServerEvent::Dropped { connection, player, .. } = event {
                self.last_addresses.extend(self.get(connection).map(|it| (player, it.address())));
            }
        }
        if has_news {
            let present: HashSet<PlayerId> = server.people().map(|it| it.player).collect();
            self.last_addresses.retain(|player, _| present.contains(player));
            self.reservations.retain(|player, _| present.contains(player));
        }
        let mut network = None;
        while let Some((connection, packet)) = server.poll_transmit() {
            let is_last = packet.is_last();
            if let Some(sender) = self.get(connection) {
                sender.queue(packet);
                network.get_or_insert_with(|| sender.network().clone());
            }
            if is_last {
                self.remove(connection, counters);
            }
        }
        network.iter().for_each(Network::flush);
        has_news
    }

    /// Names and reasons come from players, so they are quoted and escaped.
    fn log(&self, room: &str, event: &ServerEvent) {
        let address = |connection: &ConnectionId| {
            let sender = self.get(*connection)?;
            sender.note(event);
            Some(tracing::field::display(sender.address()))
        };
        match event {
            ServerEvent::Joined { connection, player, name } => {
                let address = address(connection);
                tracing::info!(%room, %player, ?name, address, "joined");
            }
            ServerEvent::Spectating { connection, player, name } => {
                let address = address(connection);
                tracing::info!(%room, %player, ?name, address, "spectating");
            }
            ServerEvent::Unseated { connection, player, reason } => {
                let address = address(connection);
                tracing::info!(%room, %player, ?reason, address, "moved to the spectators");
            }
            ServerEvent::Downloading { connection, player, bytes } => {
                let address = address(connection);
                tracing::info!(%room, %player, bytes, address, "downloading");
            }
            ServerEvent::Left { connection, player, reason } => {
                let address = address(connection);
                tracing::info!(%room, %player, ?reason, address, "left");
            }
            ServerEvent::Dropped { connection, player, reason } => {
                let address = address(connection);
                tracing::info!(%room, %player, ?reason, address, "dropped, and may reconnect");
            }
            ServerEvent::Returned { connection, player } => {
                let address = address(connection);
                tracing::info!(%room, %player, address, "reconnected");
            }
            ServerEvent::Desynced { connection, player, report } => {
                let address = address(connection);
                tracing::warn!(%room, %player, ?report, address, "a client diverged, and is repaired");
            }
            // Strangers can cause these by the thousand, so the gate logs them within its budget.
            ServerEvent::Refused { connection, .. } => {
                super::matches::span(room).in_scope(|| address(connection));
            }
            _ => {}
        }
    }
}
