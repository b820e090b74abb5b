//! A server and its clients in virtual time, with access to every packet between them.

use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{
    Client, ClientStatus, ConnectionId, Game, JoinRequest, LinkProfile, Packet, Random, Scene, Server,
};
use std::time::Duration;

/// A packet as it reached the server.
pub type Arrival = (Duration, ConnectionId, Packet);

struct HarnessClient<G: Game> {
    client: Client<G>,
    connection: ConnectionId,
    up: Link,
    down: Link,
}

/// Unlike a [`cinderkeep_engine::Sandbox`], it leaves the order of ticks and frames to the caller.
pub struct Harness<G: Game> {
    pub server: Server<G>,
    peers: Vec<HarnessClient<G>>,
    /// What the server took in for its last tick, and what it sent.
    pub arrived: Vec<Arrival>,
    pub sent: Vec<(ConnectionId, Packet)>,
}

impl<G: Game> Harness<G> {
    /// With a client about to join on each link.
    pub fn new(mut server: Server<G>, links: &[LinkProfile], seed: u64) -> Self {
        let mut random = Random::new(seed);
        server.advance(Duration::ZERO);
        let peers = (1..).zip(links).map(|(number, link)| HarnessClient {
            client: Client::new(JoinRequest::new(&format!("Player {number}"))),
            connection: server.connect(Duration::ZERO),
            up: Link::new(*link, random.bits()),
            down: Link::new(*link, random.bits()),
        });
        Self { peers: peers.collect(), server, arrived: Vec::new(), sent: Vec::new() }
    }

    pub fn client(&self, index: usize) -> &Client<G> {
        &self.peers[index].client
    }

    pub fn client_mut(&mut self, index: usize) -> &mut Client<G> {
        &mut self.peers[index].client
    }

    /// Runs the server's next tick, and returns its time.
    pub fn tick(&mut self) -> Duration {
        let now = self.server.deadline();
        self.arrived.clear();
        for peer in &mut self.peers {
            while let Some((at, packet)) = peer.up.receive(now) {
                self.arrived.push((at, peer.connection, packet));
            }
        }
        self.arrived.sort_by_key(|(at, ..)| *at);
        for (at, connection, packet) in &self.arrived {
            self.server.handle(*at, *connection, packet.clone());
        }
        self.server.advance(now);
        self.sent.clear();
        while let Some((connection, packet)) = self.server.poll_transmit() {
            if let Ok(index) = self.peers.binary_search_by_key(&connection, |peer| peer.connection) {
                self.peers[index].down.send(now, packet.clone());
            }
            self.sent.push((connection, packet));
        }
        while self.server.poll_event().is_some() {}
        now
    }

    /// Gives a client what has reached it by `now`, and has it draw a frame and send what it has to.
    pub fn frame(&mut self, index: usize, now: Duration, input: &G::Input) -> Option<&Scene> {
        let peer = &mut self.peers[index];
        while let Some((at, packet)) = peer.down.receive(now) {
            peer.client.handle(at, packet);
        }
        let has_drawn = peer.client.frame(now, input).is_some();
        while let Some(packet) = peer.client.poll_transmit() {
            peer.up.send(now, packet);
        }
        peer.client.scene().filter(|_| has_drawn)
    }

    pub fn ensure_all_playing(&self) -> anyhow::Result<()> {
        for (number, peer) in (1..).zip(&self.peers) {
            let is_playing = *peer.client.status() == ClientStatus::Playing;
            anyhow::ensure!(is_playing, "client {number} could not join or stay over its link");
        }
        Ok(())
    }
}

/// A count of packets and their payload.
#[derive(Clone, Copy, Default)]
pub struct PacketCount {
    pub packets: u64,
    pub bytes: u64,
}

impl PacketCount {
    pub fn add<'a>(&mut self, packets: impl IntoIterator<Item = &'a Packet>) {
        for packet in packets {
            self.packets += 1;
            self.bytes += packet.size() as u64;
        }
    }
}
