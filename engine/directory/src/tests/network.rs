//! Machines behind NATs, on a network that delays and loses datagrams.

use cinderkeep_engine::Random;
use core::net::{IpAddr, SocketAddr};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NatKind {
    /// One outer port for each inner one, the same if it is free.
    PortPreserving,
    /// A random outer port for each destination.
    Symmetric,
}

/// It lets in only answers, and what its forwarded port gets.
pub struct Nat {
    kind: NatKind,
    outer_ip: IpAddr,
    /// The inner address, the outer port and the peer.
    flows: Vec<(SocketAddr, u16, SocketAddr)>,
    pub forwarded: Option<(u16, SocketAddr)>,
    port_offset: u16,
}

pub struct Machine {
    pub addresses: Vec<SocketAddr>,
    /// From the inside out. They translate only IPv4.
    pub nats: Vec<usize>,
    /// The peers that the IPv6 firewall of its router lets in.
    ipv6_peers: Vec<SocketAddr>,
}

#[derive(Clone)]
pub struct Sent {
    pub machine: usize,
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
    /// The machine on the sender's own network that has `to`.
    neighbour: Option<usize>,
}

pub struct Network {
    pub machines: Vec<Machine>,
    pub nats: Vec<Nat>,
    pub loss: f32,
    /// The number in `log` of a datagram to lose.
    pub lose: Option<usize>,
    pub log: Vec<Sent>,
    in_flight: Vec<(Duration, Sent)>,
    pub random: Random,
}

impl Nat {
    fn translate(&mut self, from: SocketAddr, to: SocketAddr, random: &mut Random) -> SocketAddr {
        let known =
            self.flows.iter().find(|it| it.0 == from && (it.2 == to || self.kind == NatKind::PortPreserving));
        let port = match (known, self.kind) {
            (Some(flow), _) => flow.1,
            (None, NatKind::PortPreserving) => from.port() + self.port_offset,
            (None, NatKind::Symmetric) => 20_000 + random.below(40_000) as u16,
        };
        self.flows.push((from, port, to));
        SocketAddr::new(self.outer_ip, port)
    }

    fn admit(&self, from: SocketAddr, to: SocketAddr) -> Option<SocketAddr> {
        let answered = self.flows.iter().find(|it| (it.1, it.2) == (to.port(), from)).map(|it| it.0);
        answered
            .or(self.forwarded.filter(|it| it.0 == to.port()).map(|it| it.1))
            .filter(|_| to.ip() == self.outer_ip)
    }

    /// What comes in by the forwarded port is answered from that port.
    fn track_forwarded(&mut self, sent: &Sent) {
        let forwarded = self.forwarded.filter(|it| sent.to == SocketAddr::new(self.outer_ip, it.0));
        self.flows.extend(forwarded.map(|(port, inner)| (inner, port, sent.from)));
    }

    /// As when it restarts: every flow is forgotten, and new ones get other ports.
    pub fn rebind(&mut self) {
        (self.flows, self.port_offset) = (Vec::new(), self.port_offset + 1);
    }
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let (machines, nats, loss, lose, log, in_flight) = Default::default();
        Self { machines, nats, loss, lose, log, in_flight, random: Random::new(seed) }
    }

    pub fn add_nat(&mut self, kind: NatKind, outer_ip: &str) -> usize {
        let outer_ip = outer_ip.parse().unwrap();
        self.nats.push(Nat { kind, outer_ip, flows: Vec::new(), forwarded: None, port_offset: 0 });
        self.nats.len() - 1
    }

    pub fn add_machine(&mut self, addresses: &[&str], nats: &[usize]) -> usize {
        let addresses = addresses.iter().map(|it| it.parse().unwrap()).collect();
        self.machines.push(Machine { addresses, nats: nats.into(), ipv6_peers: Vec::new() });
        self.machines.len() - 1
    }

    pub fn send(&mut self, machine: usize, to: SocketAddr, bytes: &[u8], now: Duration) {
        let own = &self.machines[machine];
        let Some(&(mut from)) = own.addresses.iter().find(|it| it.is_ipv4() == to.is_ipv4()) else { return };
        let is_neighbour =
            |it: &Machine| !own.nats.is_empty() && it.nats == own.nats && it.addresses.contains(&to);
        let neighbour = self.machines.iter().position(is_neighbour);
        if to.is_ipv6() {
            self.machines[machine].ipv6_peers.push(to);
        } else if neighbour.is_none() {
            for &nat in &own.nats {
                from = self.nats[nat].translate(from, to, &mut self.random);
            }
        }
        let sent = Sent { machine, from, to, bytes: bytes.into(), neighbour };
        if !self.random.chance(self.loss) && self.lose != Some(self.log.len()) {
            let delay_ms = if neighbour.is_some() { 1 } else { 30 + self.random.below(45) };
            self.in_flight.push((now + Duration::from_millis(delay_ms.into()), sent.clone()));
        }
        self.log.push(sent);
    }

    /// What arrives by `now`, with the machine that gets it.
    pub fn receive(&mut self, now: Duration) -> Vec<(usize, Sent)> {
        let arrived = Vec::from_iter(self.in_flight.extract_if(.., |it| it.0 <= now));
        for (_, sent) in &arrived {
            self.nats.iter_mut().for_each(|it| it.track_forwarded(sent));
        }
        let recipient = |sent: &Sent| {
            sent.neighbour.or_else(|| self.machines.iter().position(|it| self.reaches(it, sent)))
        };
        arrived.into_iter().filter_map(|(_, sent)| Some((recipient(&sent)?, sent))).collect()
    }

    fn reaches(&self, machine: &Machine, sent: &Sent) -> bool {
        let inner = match sent.to {
            SocketAddr::V6(_) => {
                Some(sent.to).filter(|_| machine.nats.is_empty() || machine.ipv6_peers.contains(&sent.from))
            }
            SocketAddr::V4(_) => {
                machine.nats.iter().rev().try_fold(sent.to, |to, &nat| self.nats[nat].admit(sent.from, to))
            }
        };
        inner.is_some_and(|it| machine.addresses.contains(&it))
    }
}
