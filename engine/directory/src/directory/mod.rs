//! The directory's end of the protocol. It stores nothing that its hosts do not tell it again after a restart.

mod cookies;
mod hosts;
mod limits;
mod routes;
mod usage;

pub use limits::DirectoryLimits;

use crate::keys::PublicKey;
use crate::path::{candidates, is_global_ipv6, is_plausible_peer};
use crate::registration::HEARTBEAT_INTERVAL;
use crate::rendezvous::MAX_OWN_ADDRESSES;
use crate::wire::{self, Datagram, Message};
use crate::{ClientKind, Code, FourTuple, HostIdentity, ListedServer, Refusal, RelayedClient, SecretKey};
use cookies::Cookies;
use core::net::IpAddr;
use hosts::{HeartbeatOutcome, Host, Hosts};
use routes::{Routes, Sender};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use usage::{Rate, Usage};

/// By then every host of an earlier run has sent a heartbeat and registered again.
const START_UP_TIME: Duration = HEARTBEAT_INTERVAL.saturating_add(Duration::from_secs(2));

/// What is left to do with a datagram.
#[derive(Debug, PartialEq)]
pub enum Delivery<'a> {
    Done,
    /// It is a QUIC packet on no route, so it is for the directory's own endpoint.
    Unrouted,
    /// It holds a host's packet for a browser, whose connection the driver has.
    ToBrowser(RelayedClient, &'a [u8]),
}

/// The figures for metrics.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    pub servers: usize,
    pub listed_servers: usize,
    pub relayed_players: usize,
    pub registrations: u64,
    pub lookups: u64,
    pub lists: u64,
    /// As the limits count them.
    pub relayed_bytes: u64,
    pub relayed_packets: u64,
    /// Those over a limit.
    pub dropped_packets: u64,
    pub refusals: BTreeMap<Refusal, u64>,
}

pub struct Directory {
    key: SecretKey,
    public_key: PublicKey,
    cookies: Cookies,
    started_at: Duration,
    hosts: Hosts,
    routes: Routes,
    usage: Usage,
    counters: Counters,
    scratch: Vec<u8>,
}

impl Directory {
    /// How often to call [`Self::sweep`].
    pub const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

    /// `secret` must be random, and need not outlast the process.
    pub fn new(limits: DirectoryLimits, secret: [u8; 32], now: Duration) -> Self {
        let (key, usage) = (SecretKey::derive(&secret, "directory"), Usage::new(limits));
        let (hosts, routes, counters, scratch) = Default::default();
        let (public_key, cookies) = (key.public(), Cookies(secret));
        Self { key, public_key, cookies, started_at: now, hosts, routes, usage, counters, scratch }
    }

    /// Takes any datagram that arrives on the directory's socket.
    pub fn handle<'a>(
        &mut self,
        from: FourTuple,
        datagram: &'a [u8],
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) -> Delivery<'a> {
        if wire::is_quic(datagram) {
            let client = RelayedClient { address: from.remote, kind: ClientKind::Quic };
            let is_routed = self.relay_to_host(client, datagram, now, send);
            return if is_routed { Delivery::Done } else { Delivery::Unrouted };
        }
        let needs_proof = match wire::decode(datagram) {
            Some(Datagram::Relayed { id, client, packet }) => {
                if let Some(host) = self.hosts.authenticate(id, from.remote) {
                    return self.relay_to_client(host, from.remote.ip(), client, packet, now, send);
                }
                Some(id)
            }
            Some(Datagram::Message { id, message }) => {
                self.answer(id, from, message, now, send).is_none().then_some(id)
            }
            // Two directories of different versions must not answer each other for ever.
            Some(Datagram::OtherVersion) if datagram.len() > wire::VERSION_ONLY.len() => {
                send(from, &wire::VERSION_ONLY);
                None
            }
            _ => None,
        };
        if let Some(id) = needs_proof {
            let cookie = self.cookies.issue(from.remote, now);
            let challenge = Message::Challenge { cookie, key: self.public_key }.encode(id);
            if challenge.len() <= datagram.len() {
                send(from, &challenge);
            }
        }
        Delivery::Done
    }

    /// Sends a client's QUIC packet to its host, if the limits allow. Returns whether the client has a route.
    pub fn relay_to_host(
        &mut self,
        client: RelayedClient,
        packet: &[u8],
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) -> bool {
        let Some(route) = self.routes.get_mut(client) else { return false };
        let Some(host) = self.hosts.get(route.host) else { return true };
        let admitted = route.admit(Sender::Client, client.address.ip(), packet, &mut self.usage, now);
        if self.counters.count_packet(admitted) {
            wire::encode_relayed(&mut self.scratch, host.id, client, packet);
            send(host.at, &self.scratch);
        }
        true
    }

    /// A lookup for a page, whose TCP or QUIC handshake has proved `ip`.
    pub fn look_up(&mut self, code: Code, ip: IpAddr, now: Duration) -> Result<Arc<ListedServer>, Refusal> {
        self.find(code, ip, now).map(|host| host.server.clone())
    }

    /// Opens a route for a client that has proved its address, and gives the host at its other end.
    pub fn open_route(
        &mut self,
        code: Code,
        client: RelayedClient,
        local_ip: Option<IpAddr>,
        now: Duration,
    ) -> Result<HostIdentity, Refusal> {
        let host = self.find(code, client.address.ip(), now)?;
        let (identity, host_address) = (host.server.identity, host.at.remote);
        // Only a host on this machine believes that a client is on loopback.
        let opened = match is_plausible_peer(client.address, host_address) {
            true => self.routes.open((client, local_ip), (code, host_address.ip()), &mut self.usage, now),
            false => Err(Refusal::Loopback),
        };
        opened.map(|()| identity).map_err(|refusal| self.counters.count_refusal(refusal))
    }

    pub fn close_route(&mut self, client: RelayedClient) {
        self.routes.close(client, &mut self.usage);
    }

    /// The listed servers, for a [`ListQuery`](crate::ListQuery) from `ip` to run on.
    pub fn list(&mut self, ip: IpAddr, now: Duration) -> Result<Arc<[Arc<ListedServer>]>, Refusal> {
        if !self.usage.take(Rate::Lists, ip, 1, now) {
            return Err(self.counters.count_refusal(Refusal::ListRate));
        }
        self.counters.lists += 1;
        Ok(self.hosts.list())
    }

    /// Forgets the hosts and the routes that have gone silent.
    pub fn sweep(&mut self, now: Duration) {
        self.hosts.sweep(&mut self.usage, now);
        self.routes.sweep(&mut self.usage, now);
        self.usage.sweep(now);
    }

    pub fn counters(&mut self) -> Counters {
        let (servers, listed_servers) = (self.hosts.len(), self.hosts.list().len());
        Counters { servers, listed_servers, relayed_players: self.routes.len(), ..self.counters.clone() }
    }

    /// `None` if the sender has yet to prove its address.
    fn answer(
        &mut self,
        id: u64,
        from: FourTuple,
        message: Message,
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) -> Option<()> {
        let ip = from.remote.ip();
        let answer = match message {
            Message::Register { cookie, .. }
            | Message::Lookup { cookie, .. }
            | Message::RequestRelay { cookie, .. }
                if !self.cookies.is_valid(&cookie, from.remote, now) =>
            {
                return None;
            }
            Message::Heartbeat(description) => {
                match self.hosts.heartbeat(id, from.remote, description, now) {
                    HeartbeatOutcome::Accepted => Ok(Message::Registered),
                    HeartbeatOutcome::TooFrequent => return Some(()),
                    HeartbeatOutcome::NeedsProof => return None,
                }
            }
            Message::Register { .. } if !self.usage.take(Rate::Registrations, ip, 1, now) => {
                Err(self.counters.count_refusal(Refusal::RegistrationRate))
            }
            Message::Register { cookie, key, proof, description } => {
                let fingerprint = self.key.decrypt(&key, wire::proof_nonce(cookie, id), &proof);
                let Some(Ok(fingerprint)) = fingerprint.map(Vec::try_into) else { return Some(()) };
                let identity = HostIdentity { key, fingerprint };
                let registered =
                    self.hosts.register((id, from), identity, description.sanitised(), &mut self.usage, now);
                self.counters.registrations += u64::from(registered.is_ok());
                registered
                    .map(|()| Message::Registered)
                    .map_err(|refusal| self.counters.count_refusal(refusal))
            }
            Message::Unregister => {
                if let Some(code) = self.hosts.authenticate(id, from.remote) {
                    self.hosts.remove(code, &mut self.usage);
                }
                return Some(());
            }
            Message::Lookup { code, addresses, .. } => self.find(code, ip, now).map(|host| {
                // These are not proved, so the host punches toward only a few.
                let claimed = addresses.into_iter().filter(is_global_ipv6).take(MAX_OWN_ADDRESSES);
                let addresses =
                    [from.remote].into_iter().chain(claimed.filter(|it| *it != from.remote)).collect();
                send(host.at, &Message::Introduce { client: id, addresses }.encode(host.id));
                Message::Found {
                    host: host.server.identity,
                    candidates: candidates(&host.description, host.at.remote, ip),
                }
            }),
            Message::RequestRelay { code, .. } => {
                let client = RelayedClient { address: from.remote, kind: ClientKind::Quic };
                self.open_route(code, client, from.local_ip, now).map(|_| Message::Relaying)
            }
            _ => return Some(()),
        };
        send(from, &answer.unwrap_or_else(Message::Refused).encode(id));
        Some(())
    }

    fn find(&mut self, code: Code, ip: IpAddr, now: Duration) -> Result<&Host, Refusal> {
        if !self.usage.take(Rate::Lookups, ip, 1, now) {
            return Err(self.counters.count_refusal(Refusal::LookupRate));
        }
        self.counters.lookups += 1;
        let unknown =
            if now < self.started_at + START_UP_TIME { Refusal::Starting } else { Refusal::UnknownCode };
        self.hosts.get(code).ok_or_else(|| self.counters.count_refusal(unknown))
    }

    fn relay_to_client<'a>(
        &mut self,
        host: Code,
        host_ip: IpAddr,
        client: RelayedClient,
        packet: &'a [u8],
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) -> Delivery<'a> {
        let Some(route) = self.routes.get_mut(client).filter(|it| it.host == host) else {
            return Delivery::Done;
        };
        if !self.counters.count_packet(route.admit(Sender::Host, host_ip, packet, &mut self.usage, now)) {
            return Delivery::Done;
        }
        match client.kind {
            ClientKind::Quic => send(FourTuple { remote: client.address, local_ip: route.local_ip }, packet),
            ClientKind::WebTransport | ClientKind::WebSocket => return Delivery::ToBrowser(client, packet),
        }
        Delivery::Done
    }
}

impl Counters {
    fn count_refusal(&mut self, refusal: Refusal) -> Refusal {
        *self.refusals.entry(refusal).or_default() += 1;
        refusal
    }

    /// Takes the bytes of a packet that was admitted, and returns whether it was.
    fn count_packet(&mut self, admitted: Option<usize>) -> bool {
        self.relayed_bytes += admitted.unwrap_or(0) as u64;
        self.relayed_packets += u64::from(admitted.is_some());
        self.dropped_packets += u64::from(admitted.is_none());
        admitted.is_some()
    }
}
