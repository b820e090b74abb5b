//! The connections in one room: their packets to and from the engine, and their counters.

use super::event_log;
use crate::access::PersonPermit;
use crate::server::command::Person;
use crate::server::connection::ClientConnection;
use crate::server::counters::Counters;
use crate::server::download_rate::PacketCounts;
use crate::server::matches::room_span;
use crate::{TransportKind, TransportStats, greeting};
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_engine::host::Participant;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::internal::{Workers, for_each_prefetched};
use cinderkeep_engine::{ConnectionId, Game, Packet, PlayerId, Server};
use core::net::SocketAddr;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// For fewer, waking a thread takes longer than sending.
const MIN_CLIENTS_FOR_WORKERS: usize = 32;

#[derive(Default)]
pub(super) struct RoomClients {
    connected: BTreeMap<ConnectionId, RoomClient>,
    /// Where players whose seats are held last were, so that a ban can find them.
    last_peers: BTreeMap<PlayerId, (SocketAddr, TransportKind)>,
    /// The names that people came with, for the log when they leave.
    names: BTreeMap<PlayerId, String>,
    /// Each is kept until its player has left.
    person_permits: BTreeMap<PlayerId, PersonPermit>,
    /// Those that the engine has yet to admit, since its host may take a while over a login.
    unadmitted: BTreeMap<ConnectionId, Option<PersonPermit>>,
    /// Scratch buffers for [`Self::receive`].
    from_one: Vec<(Duration, Packet)>,
    from_all: Vec<(Duration, ConnectionId, Packet)>,
}

struct RoomClient {
    connection: Box<ClientConnection>,
    /// Whether the engine knows that the connection has ended.
    has_ended: bool,
    unsent: Vec<Packet>,
    /// As last added to the counters.
    counted: TransportStats,
    /// As last reported to the download rate.
    reported: TransportStats,
}

impl RoomClient {
    fn count(&mut self, counters: &mut Counters) {
        let new = self.connection.stats();
        let old = std::mem::replace(&mut self.counted, new);
        counters.bytes_sent += new.bytes_sent.saturating_sub(old.bytes_sent);
        counters.bytes_received += new.bytes_received.saturating_sub(old.bytes_received);
        counters.packets_sent += new.packets_sent.saturating_sub(old.packets_sent);
        counters.packets_lost += new.packets_lost.saturating_sub(old.packets_lost);
        counters.round_trip.observe(new.round_trip);
    }
}

impl RoomClients {
    pub fn count_connected(&self) -> usize {
        self.connected.len()
    }

    pub fn add(&mut self, id: ConnectionId, connection: Box<ClientConnection>, permit: Option<PersonPermit>) {
        let (has_ended, unsent, counted, reported) = Default::default();
        self.connected.insert(id, RoomClient { connection, has_ended, unsent, counted, reported });
        self.unadmitted.insert(id, permit);
    }

    pub fn unadmitted(&self) -> impl Iterator<Item = ConnectionId> {
        self.unadmitted.keys().copied()
    }

    /// Tells each client that the engine has admitted which room it is in. That must come before its welcome.
    pub fn note_admissions<G: Game>(&mut self, server: &Server<G>, room: &str) {
        for (id, permit) in std::mem::take(&mut self.unadmitted) {
            if let Some(player) = server.player_of(id) {
                self.person_permits.extend(permit.map(|permit| (player, permit)));
                self.send(id, Packet::Message(greeting::encode_reply(room)));
            } else {
                self.unadmitted.insert(id, permit);
            }
        }
    }

    /// Everyone's packets, in order of arrival.
    pub fn receive(&mut self, now: Duration) -> impl Iterator<Item = (Duration, ConnectionId, Packet)> {
        let (buffers, clients) = (&mut [(&mut self.from_one, &mut self.from_all)], self.connected.iter_mut());
        for_each_prefetched(
            None,
            buffers,
            clients,
            |(_, it), depth| it.connection.prefetch(depth, false),
            |(from_one, from_all), (id, client)| {
                client.connection.receive(now, from_one);
                for (arrived_at, packet) in from_one.drain(..) {
                    client.has_ended |= packet.is_last();
                    from_all.push((arrived_at, *id, packet));
                }
            },
        );
        self.from_all.sort_by_key(|(arrived_at, ..)| *arrived_at);
        self.from_all.drain(..)
    }

    /// It leaves with the next [`Self::transmit`].
    fn send(&mut self, to: ConnectionId, packet: Packet) {
        if let Some(client) = self.connected.get_mut(&to) {
            client.has_ended |= packet.is_last();
            client.unsent.push(packet);
        }
    }

    /// Sends the engine's packets, and forgets the connections that have ended.
    pub fn transmit<G: Game>(
        &mut self,
        server: &mut Server<G>,
        workers: Option<&dyn Workers>,
        counters: &mut Counters,
    ) {
        while let Some((to, packet)) = server.poll_transmit() {
            self.send(to, packet);
        }
        let count = self.connected.values().filter(|it| !it.unsent.is_empty()).count();
        let workers = workers.filter(|_| count >= MIN_CLIENTS_FOR_WORKERS);
        let clients = self.connected.values_mut().filter(|it| !it.unsent.is_empty());
        for_each_prefetched(
            workers,
            &mut vec![(); workers.map_or(1, Workers::threads)],
            clients,
            |client, depth| client.connection.prefetch(depth, true),
            |(), client| {
                client.unsent.drain(..).for_each(|packet| client.connection.send(packet));
                client.connection.flush();
            },
        );
        self.connected.retain(|_, client| {
            if client.has_ended {
                client.count(counters);
            }
            !client.has_ended
        });
        self.unadmitted.retain(|id, _| self.connected.contains_key(id));
    }

    /// Logs and counts the engine's events. Returns whether there were any.
    pub fn handle_events<G: Game>(&mut self, server: &mut Server<G>, room: &str, now: Duration) -> bool {
        let mut has_events = false;
        while let Some(event) = server.poll_event() {
            has_events = true;
            let client = event_log::connection_of(&event).and_then(|id| self.connected.get_mut(&id));
            let peer = client.map(|client| {
                room_span(room).in_scope(|| client.connection.count_event(&event, now));
                client.connection.peer()
            });
            let leaver = match &event {
                ServerEvent::Joined { player, name, .. } | ServerEvent::Spectating { player, name, .. } => {
                    self.names.insert(*player, name.clone());
                    None
                }
                ServerEvent::Left { player, .. } => self.names.remove(player),
                _ => None,
            };
            event_log::log(room, &event, peer.map(|(address, _)| address), leaver.as_deref());
            if let (ServerEvent::Dropped { player, .. }, Some(peer)) = (event, peer) {
                self.last_peers.insert(player, peer);
            }
        }
        if has_events {
            let present: BTreeSet<PlayerId> = server.people().map(|it| it.player).collect();
            self.last_peers.retain(|player, _| present.contains(player));
            self.person_permits.retain(|player, _| present.contains(player));
        }
        has_events
    }

    /// What the downloading connections have sent and lost since the last call, if there are any.
    pub fn count_download_packets<G: Game>(&mut self, server: &Server<G>) -> Option<PacketCounts> {
        let mut packets = None;
        for id in server.downloading() {
            let Some(client) = self.connected.get_mut(&id) else { continue };
            let new = client.connection.stats();
            let old = std::mem::replace(&mut client.reported, new);
            let PacketCounts { sent, lost } = packets.get_or_insert_default();
            *sent += new.packets_sent.saturating_sub(old.packets_sent);
            *lost += new.packets_lost.saturating_sub(old.packets_lost);
        }
        packets
    }

    pub fn count(&mut self, counters: &mut Counters) {
        self.connected.values_mut().for_each(|client| client.count(counters));
    }

    pub fn describe(&self, participant: Participant<'_>) -> Person {
        let Participant { player, name, is_spectator, connection, round_trip, is_downloading, idle, .. } =
            participant;
        let peer = connection.and_then(|id| self.connected.get(&id)).map(|it| it.connection.peer());
        let (address, transport) = peer.or(self.last_peers.get(&player).copied()).unzip();
        Person {
            player,
            name: printable(name),
            is_spectator,
            is_downloading,
            address,
            transport,
            round_trip,
            idle,
        }
    }

    pub fn close_all(&mut self, reason: &str) {
        std::mem::take(self).connected.values_mut().for_each(|client| client.connection.close(reason));
    }
}
