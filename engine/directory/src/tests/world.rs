//! A directory, a host and a client. The host echoes QUIC packets in place of a game.

use super::network::{NatKind, Network};
use crate::*;
use core::net::SocketAddr;
use std::time::Duration;

pub const DIRECTORY: usize = 0;
pub const HOST: usize = 1;
pub const CLIENT: usize = 2;
pub const DIRECTORY_ADDRESS: &str = "203.0.113.1:7778";
pub const FINGERPRINT: [u8; 32] = [7; 32];
pub const PACKET: [u8; 100] = [0x40; 100];
pub const SECOND: Duration = Duration::from_secs(1);
pub const STEP: Duration = Duration::from_millis(5);

pub struct World {
    pub network: Network,
    pub now: Duration,
    pub directory: Option<Directory>,
    pub host: Option<Registration>,
    pub description: HostDescription,
    pub code: Code,
    pub client: Option<Rendezvous>,
    pub outcome: Option<Result<FoundHost, RendezvousError>>,
    /// The client as the host last heard from it through the relay.
    pub relayed: Option<RelayedClient>,
    echoes: usize,
}

pub fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

pub fn host_key() -> SecretKey {
    SecretKey::derive(&[1; 32], "host")
}

impl World {
    /// Each player is behind NATs of these kinds, from the inside out.
    pub fn behind(host: &[NatKind], client: &[NatKind], seed: u64) -> Self {
        Self::on(seed, |network| {
            for (kinds, home) in [(host, 1), (client, 2)] {
                let outer_ip = |layer| {
                    if layer + 1 == kinds.len() {
                        format!("198.51.100.{home}")
                    } else {
                        format!("100.64.0.{home}")
                    }
                };
                let nats = Vec::from_iter(
                    kinds.iter().enumerate().map(|(layer, &kind)| network.add_nat(kind, &outer_ip(layer))),
                );
                let ip = if kinds.is_empty() { format!("198.51.100.{home}") } else { "192.168.1.5".into() };
                network.add_machine(&[&format!("{ip}:{}", 7776 + home)], &nats);
            }
        })
    }

    /// `add_machines` adds the host's and then the client's. The directory has been up for a minute, and the host starts.
    pub fn on(seed: u64, add_machines: impl FnOnce(&mut Network)) -> Self {
        let mut network = Network::new(seed);
        network.add_machine(&[DIRECTORY_ADDRESS], &[]);
        add_machines(&mut network);
        let listing = Listing { name: "Keep".into(), seats: 16, ..Default::default() };
        let description = HostDescription {
            addresses: network.machines[HOST].addresses.clone(),
            listing,
            ..Default::default()
        };
        let mut world = Self {
            network,
            now: Duration::ZERO,
            directory: None,
            host: None,
            description,
            code: host_key().identity(FINGERPRINT).code(),
            client: None,
            outcome: None,
            relayed: None,
            echoes: 0,
        };
        world.start_directory(DirectoryLimits::default());
        world.now += 60 * SECOND;
        world.start_host();
        world
    }

    pub fn start_directory(&mut self, limits: DirectoryLimits) {
        let secret = std::array::from_fn(|_| self.network.random.bits() as u8);
        self.directory = Some(Directory::new(limits, secret, self.now));
    }

    pub fn start_host(&mut self) {
        let mut host = Registration::new(host_key(), FINGERPRINT, self.network.random.bits());
        host.describe(self.description.clone());
        host.set_directories(vec![address(DIRECTORY_ADDRESS)], &mut |_, _| ());
        self.host = Some(host);
    }

    /// From a new port, as a real client does.
    pub fn start_client(&mut self) {
        let addresses = &mut self.network.machines[CLIENT].addresses;
        addresses.iter_mut().for_each(|it| it.set_port(it.port() + 10));
        let mut client = Rendezvous::new(
            self.code,
            vec![address(DIRECTORY_ADDRESS)],
            addresses,
            self.network.random.bits(),
            self.now,
        );
        self.outcome.take().and_then(Result::ok).into_iter().for_each(|it| client.try_previous(it));
        self.client = Some(client);
    }

    pub fn registered(mut self) -> Self {
        assert!(
            self.run_until(30 * SECOND, |it| it.host.as_ref().unwrap().state()
                == RegistrationState::Registered)
        );
        self
    }

    pub fn find(&mut self) -> Result<FoundHost, RendezvousError> {
        self.start_client();
        assert!(self.run_until(11 * SECOND, |it| it.outcome.is_some()));
        self.outcome.unwrap()
    }

    /// Whether a packet gets to the host and back within `time`, on the path that was found.
    pub fn has_echo_within(&mut self, time: Duration) -> bool {
        let (before, Some(Ok(found))) = (self.echoes, self.outcome) else { return false };
        self.run_until(time, |it| {
            it.network.send(CLIENT, found.address, &PACKET, it.now);
            it.echoes > before
        })
    }

    /// Tries as the session layer does when it reconnects, and gives the path that works.
    pub fn connect_within(&mut self, time: Duration) -> Option<Path> {
        let deadline = self.now + time;
        while self.now < deadline {
            if let Ok(found) = self.find()
                && self.has_echo_within(3 * SECOND)
            {
                return Some(found.path).filter(|_| self.now <= deadline);
            }
        }
        None
    }

    pub fn run_for(&mut self, time: Duration) {
        self.run_until(time, |_| false);
    }

    pub fn run_until(&mut self, time: Duration, mut is_done: impl FnMut(&mut Self) -> bool) -> bool {
        (0..time.as_millis() / STEP.as_millis()).any(|_| {
            self.step();
            is_done(self)
        })
    }

    pub fn counters(&mut self) -> Counters {
        self.directory.as_mut().unwrap().counters()
    }

    pub fn step(&mut self) {
        self.now += STEP;
        let (now, arrivals) = (self.now, self.network.receive(self.now));
        for machine in [DIRECTORY, HOST, CLIENT] {
            let mut send = |to: FourTuple, bytes: &[u8]| self.network.send(machine, to.remote, bytes, now);
            let own = arrivals.iter().filter(|it| it.0 == machine).map(|it| (it.1.from, &it.1.bytes[..]));
            match (machine, &mut self.directory, &mut self.host, &mut self.client) {
                (DIRECTORY, Some(directory), ..) => {
                    own.for_each(|(from, bytes)| _ = directory.handle(from.into(), bytes, now, &mut send));
                    if now.subsec_nanos() == 0 {
                        directory.sweep(now);
                    }
                }
                (HOST, _, Some(host), _) => {
                    for (from, bytes) in own {
                        if is_quic(bytes) {
                            send(from.into(), bytes);
                        } else if let Some((client, packet)) = host.handle(from.into(), bytes, now, &mut send)
                        {
                            self.relayed = Some(client);
                            host.relay(client, packet, &mut send);
                        }
                    }
                    host.poll(now, &mut send);
                }
                (CLIENT, .., Some(client)) => {
                    own.for_each(|(from, bytes)| client.handle(from, bytes, now, &mut send));
                    if let Progress::Done(outcome) = client.poll(now, &mut send) {
                        (self.client, self.outcome) = (None, Some(outcome));
                    }
                }
                (CLIENT, ..) => self.echoes += own.filter(|it| it.1 == PACKET).count(),
                _ => {}
            }
        }
    }
}
