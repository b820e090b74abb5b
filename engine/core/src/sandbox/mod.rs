//! A whole match in one process, on a virtual clock.

pub mod link;
pub mod profile;

use crate::sandbox::link::Link;
use crate::server::AddressGroup;
use crate::{Client, ConnectionId, Game, JoinRequest, LinkProfile, Packet, Random, Scene, Server};
use std::collections::BTreeMap;
use std::time::Duration;

const FRAME: Duration = Duration::from_nanos(16_666_667);

struct LinkedClient<G: Game> {
    client: Client<G>,
    connection: ConnectionId,
    link: LinkProfile,
    up: Link,
    down: Link,
    /// How far this client's clock is ahead of the server's, since no two real clocks agree.
    clock_offset: Duration,
    /// Whether it downloads attachments over its link, instead of being handed them.
    downloads: bool,
}

/// A server and its clients, joined by simulated links. It never sleeps, and the same seed and
/// calls give the same match. Advanced by real time, it is solo play without a socket.
///
/// Over QUIC a silent player is away after 3 s, and may reconnect. For the same here, call [`Server::issue_tickets`].
///
/// # Panics
/// Methods that take a client's index panic if [`Self::join`] did not return it.
pub struct Sandbox<G: Game> {
    server: Server<G>,
    peers: Vec<LinkedClient<G>>,
    /// The index of each open connection's client.
    by_connection: BTreeMap<ConnectionId, usize>,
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
            by_connection: BTreeMap::new(),
            random: Random::new(seed),
            now: Duration::ZERO,
        }
    }

    /// Connects a new client, and returns its index. It has every [attachment](Game::attachment) at once.
    pub fn join(&mut self, request: JoinRequest, link: LinkProfile) -> usize {
        let connection = self.server.connect(self.now);
        self.put(self.peers.len(), connection, request, link)
    }

    /// As [`Self::join`], but the client's place counts toward the share of `address`.
    #[doc(hidden)]
    pub fn join_from(&mut self, request: JoinRequest, link: LinkProfile, address: AddressGroup) -> usize {
        let connection = self.server.connect_from(self.now, address, None);
        self.put(self.peers.len(), connection, request, link)
    }

    /// As [`Self::join`], but the client downloads attachments over its link.
    pub fn join_downloading(&mut self, request: JoinRequest, link: LinkProfile) -> usize {
        let client = self.join(request, link);
        self.peers[client].downloads = true;
        client
    }

    /// Makes a client leave and puts a new one at its index, so that a long run does not grow.
    #[doc(hidden)]
    pub fn replace_client(&mut self, client: usize, request: JoinRequest, link: LinkProfile) {
        let LinkedClient { connection, downloads, .. } = self.peers[client];
        self.server.handle(self.now, connection, Packet::Close("left the match".into()));
        self.by_connection.remove(&connection);
        let connection = self.server.connect(self.now);
        self.put(client, connection, request, link);
        self.peers[client].downloads = downloads;
    }

    /// Tells both ends that a client's connection is lost, as a transport's time-out does.
    pub fn lose_connection(&mut self, client: usize) {
        let (peer, lost) = (&mut self.peers[client], Packet::Lost("the connection was lost".into()));
        self.by_connection.remove(&peer.connection);
        peer.down = Link::new(peer.link, self.random.bits());
        self.server.handle(self.now, peer.connection, lost.clone());
        peer.client.handle(self.now + peer.clock_offset, lost);
    }

    /// Gives a client a new connection, over which it [asks for its place](Client::request_to_return).
    /// The server is told nothing about the old one. A client without a ticket is left as it is.
    pub fn reconnect(&mut self, client: usize) {
        let peer = &mut self.peers[client];
        let Some(request) = peer.client.request_to_return() else { return };
        self.by_connection.remove(&peer.connection);
        peer.client.handle(self.now + peer.clock_offset, Packet::Lost(String::new()));
        peer.connection = self.server.connect(self.now);
        self.by_connection.insert(peer.connection, client);
        [peer.up, peer.down] = [(); 2].map(|()| Link::new(peer.link, self.random.bits()));
        peer.up.send(self.now, request);
    }

    /// `index` is that of a client to replace, or the next free one.
    fn put(&mut self, index: usize, id: ConnectionId, request: JoinRequest, link: LinkProfile) -> usize {
        let peer = LinkedClient {
            client: Client::new(request),
            connection: id,
            link,
            up: Link::new(link, self.random.bits()),
            down: Link::new(link, self.random.bits()),
            clock_offset: Duration::from_micros(self.random.below(1_000_000_000).into()),
            downloads: false,
        };
        match self.peers.get_mut(index) {
            Some(old) => *old = peer,
            None => self.peers.push(peer),
        }
        self.by_connection.insert(id, index);
        index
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

    /// The server, mutably.
    pub fn server_mut(&mut self) -> &mut Server<G> {
        &mut self.server
    }

    /// A client.
    pub fn client(&self, client: usize) -> &Client<G> {
        &self.peers[client].client
    }

    /// A client, mutably.
    pub fn client_mut(&mut self, client: usize) -> &mut Client<G> {
        &mut self.peers[client].client
    }

    fn send_down(&mut self) {
        while let Some((connection, packet)) = self.server.poll_transmit() {
            if let Some(&index) = self.by_connection.get(&connection) {
                self.peers[index].down.send(self.now, packet);
            }
        }
    }
}
