//! A whole match in one process, on a virtual clock.

pub mod link;
pub mod profile;

use crate::sandbox::link::Link;
use crate::server::AddressGroup;
use crate::{Client, ConnectionId, Game, JoinRequest, LinkProfile, Packet, Random, Scene, Server};
use std::collections::BTreeMap;
use std::time::Duration;

const FRAME: Duration = Duration::from_nanos(16_666_667);

struct Peer<G: Game> {
    client: Client<G>,
    connection: ConnectionId,
    link: LinkProfile,
    up: Link,
    down: Link,
    /// How far this client's clock is ahead of the server's, since no two real clocks agree.
    clock_offset: Duration,
    /// Whether attachments travel over its link, rather than being at hand.
    downloads: bool,
}

/// A server and its clients, joined by simulated links. It never sleeps, and the same seed and
/// calls give the same match. Advanced by real time, it is solo play without a socket.
///
/// Over QUIC a silent player is away after 3 s, and may return. For that here, call [`Server::issue_tickets`].
///
/// # Panics
/// Methods that take a client's index panic if [`Self::join`] did not return it.
pub struct Sandbox<G: Game> {
    server: Server<G>,
    peers: Vec<Peer<G>>,
    /// The index of the client at the end of each connection.
    ends: BTreeMap<ConnectionId, usize>,
    random: Random,
    now: Duration,
}

impl<G: Game> Sandbox<G> {
    /// A sandbox around `server`, with no clients. `seed` decides what the links do.
    pub fn new(mut server: Server<G>, seed: u64) -> Self {
        server.advance(Duration::ZERO);
        Self {
            server,
            peers: Vec::new(),
            ends: BTreeMap::new(),
            random: Random::new(seed),
            now: Duration::ZERO,
        }
    }

    /// Connects a new client, and returns its index. It has every [attachment](Game::attachment) at once.
    pub fn join(&mut self, request: JoinRequest, link: LinkProfile) -> usize {
        self.add_peer(request, link, false, None)
    }

    /// As [`Self::join`], but the client's place counts toward the share of `address`.
    #[doc(hidden)]
    pub fn join_from(&mut self, request: JoinRequest, link: LinkProfile, address: AddressGroup) -> usize {
        self.add_peer(request, link, false, Some(address))
    }

    /// As [`Self::join`], but the client downloads attachments over its link.
    pub fn join_downloading(&mut self, request: JoinRequest, link: LinkProfile) -> usize {
        self.add_peer(request, link, true, None)
    }

    /// Puts a new client at the index of one that is done with, so that a long run does not grow.
    #[doc(hidden)]
    pub fn replace(&mut self, client: usize, request: JoinRequest, link: LinkProfile) {
        let Peer { connection, downloads, .. } = self.peers[client];
        self.server.handle(self.now, connection, Packet::Close("left the match".into()));
        self.ends.remove(&connection);
        self.peers[client] = self.new_peer(client, request, link, downloads, None);
    }

    /// Tells both ends that a client's connection is lost, as a transport's time-out does.
    pub fn lose_connection(&mut self, client: usize) {
        let (peer, lost) = (&mut self.peers[client], Packet::Lost("the connection was lost".into()));
        self.ends.remove(&peer.connection);
        peer.down = Link::new(peer.link, self.random.bits());
        self.server.handle(self.now, peer.connection, lost.clone());
        peer.client.handle(self.now + peer.clock_offset, lost);
    }

    /// Gives a client a new connection, over which it [asks for its place](Client::request_to_return).
    /// The server is told nothing about the old one. A client without a ticket is left as it is.
    pub fn reconnect(&mut self, client: usize) {
        let peer = &mut self.peers[client];
        let Some(request) = peer.client.request_to_return() else { return };
        self.ends.remove(&peer.connection);
        peer.client.handle(self.now + peer.clock_offset, Packet::Lost(String::new()));
        peer.connection = self.server.connect(self.now);
        self.ends.insert(peer.connection, client);
        [peer.up, peer.down] = [(); 2].map(|()| Link::new(peer.link, self.random.bits()));
        peer.up.send(self.now, request);
    }

    fn add_peer(
        &mut self,
        request: JoinRequest,
        link: LinkProfile,
        downloads: bool,
        address: Option<AddressGroup>,
    ) -> usize {
        let peer = self.new_peer(self.peers.len(), request, link, downloads, address);
        self.peers.push(peer);
        self.peers.len() - 1
    }

    fn new_peer(
        &mut self,
        index: usize,
        request: JoinRequest,
        link: LinkProfile,
        downloads: bool,
        address: Option<AddressGroup>,
    ) -> Peer<G> {
        let connection = match address {
            Some(address) => self.server.connect_from(self.now, address, None),
            None => self.server.connect(self.now),
        };
        self.ends.insert(connection, index);
        Peer {
            client: Client::new(request),
            connection,
            link,
            up: Link::new(link, self.random.bits()),
            down: Link::new(link, self.random.bits()),
            clock_offset: Duration::from_micros(self.random.below(1_000_000_000).into()),
            downloads,
        }
    }

    /// Changes a client's link, both ways.
    pub fn set_link(&mut self, client: usize, link: LinkProfile) {
        self.peers[client].link = link;
        self.peers[client].up.set_profile(link);
        self.peers[client].down.set_profile(link);
    }

    /// Moves the clock: packets travel and the server ticks. Clients draw no frames.
    pub fn advance(&mut self, by: Duration) {
        let end = self.now + by;
        for peer in &mut self.peers {
            while let Some(packet) = peer.client.poll_transmit() {
                peer.up.send(self.now, packet);
            }
        }
        self.send_down();
        loop {
            let arrivals =
                self.peers.iter().enumerate().filter_map(|(index, it)| Some((it.up.next_arrival()?, index)));
            let deadline = self.server.deadline();
            match arrivals.min() {
                Some((at, index)) if at <= deadline.min(end) => {
                    let peer = &mut self.peers[index];
                    self.now = self.now.max(at);
                    if let Some((_, packet)) = peer.up.receive(at) {
                        self.server.handle(self.now, peer.connection, packet);
                    }
                }
                _ if deadline <= end => {
                    self.now = self.now.max(deadline);
                    self.server.advance(self.now);
                }
                _ => break,
            }
            self.send_down();
        }
        self.now = end;
        for peer in &mut self.peers {
            while let Some((at, packet)) = peer.down.receive(end) {
                peer.client.handle(at + peer.clock_offset, packet);
            }
            for attachment in self.server.attachments().filter(|_| !peer.downloads) {
                peer.client.supply(attachment.clone());
            }
        }
    }

    /// Draws one frame on one client: see [`Client::frame`].
    pub fn frame(&mut self, client: usize, input: &G::Input) -> Option<&Scene> {
        let peer = &mut self.peers[client];
        peer.client.frame(self.now + peer.clock_offset, input)
    }

    /// Plays for `duration`, with every client at 60 frames a second. `play` gives each one's
    /// input, and sees its previous frame once.
    pub fn run(&mut self, duration: Duration, mut play: impl FnMut(usize, &Client<G>) -> G::Input) {
        let end = self.now + duration;
        while self.now < end {
            self.advance(FRAME);
            for index in 0..self.peers.len() {
                let input = play(index, &self.peers[index].client);
                self.frame(index, &input);
            }
        }
    }

    /// How long a packet sent now would wait for bandwidth on a client's link, in the slower direction.
    #[doc(hidden)]
    pub fn queueing(&self, client: usize) -> Duration {
        self.peers[client].up.queueing(self.now).max(self.peers[client].down.queueing(self.now))
    }

    /// The virtual time since the start.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The server.
    pub fn server(&self) -> &Server<G> {
        &self.server
    }

    /// The server, to change.
    pub fn server_mut(&mut self) -> &mut Server<G> {
        &mut self.server
    }

    /// A client.
    pub fn client(&self, client: usize) -> &Client<G> {
        &self.peers[client].client
    }

    /// A client, to change.
    pub fn client_mut(&mut self, client: usize) -> &mut Client<G> {
        &mut self.peers[client].client
    }

    fn send_down(&mut self) {
        while let Some((connection, packet)) = self.server.poll_transmit() {
            if let Some(&index) = self.ends.get(&connection) {
                self.peers[index].down.send(self.now, packet);
            }
        }
    }
}
