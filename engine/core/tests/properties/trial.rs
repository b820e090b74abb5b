//! One random history, played to two clients over links whose two directions fail independently.

use crate::random_edits::RandomEdits;
use crate::test_game::*;
use cinderkeep_engine::transport::Link;
use cinderkeep_engine::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use std::time::Duration;

pub const PLAYERS: [PlayerId; 2] = [PlayerId(1), PlayerId(2)];

pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 40, ..Config::default() }
}

/// Some consecutive ticks with the same link conditions.
#[derive(Clone, Debug)]
pub struct LinkPhase {
    pub ticks: u32,
    pub down: LinkProfile,
    pub up: LinkProfile,
    pub ticks_per_frame: u32,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub seed: u64,
    pub tick_hz: u32,
    pub ticks_per_snapshot: u32,
    pub budget: Option<u32>,
    pub phases: Vec<LinkPhase>,
}

pub fn link(max_delay_ms: u32, losses: &'static [u32]) -> impl Strategy<Value = LinkProfile> {
    let faults = (0..=max_delay_ms, 0..=max_delay_ms / 2, prop::sample::select(losses), 0..50);
    faults.prop_map(|(rtt, jitter, loss, duplicate)| {
        format!("rtt={rtt},jitter={jitter},loss={loss},duplicate={duplicate}").parse().unwrap()
    })
}

pub fn any_scenario() -> impl Strategy<Value = Scenario> {
    let link = || prop_oneof![link(60, &[0, 20]), link(500, &[0, 5, 30, 70, 100])];
    let phases = (10..150u32, link(), link(), prop::sample::select(&[1, 1, 1, 4, 70][..]))
        .prop_map(|(ticks, down, up, ticks_per_frame)| LinkPhase { ticks, down, up, ticks_per_frame });
    let budget = prop::sample::select(&[None, None, Some(2_000), Some(8_000), Some(256_000)][..]);
    let tick_hz = prop::sample::select(&[20, 60, 128][..]);
    (any::<u64>(), tick_hz, 1..=3u32, budget, prop::collection::vec(phases, 1..6)).prop_map(
        |(seed, tick_hz, ticks_per_snapshot, budget, phases)| Scenario {
            seed,
            tick_hz,
            ticks_per_snapshot,
            budget,
            phases,
        },
    )
}

/// The objects of one world.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldCopy {
    pub objects: BTreeMap<Ref<AllFields>, AllFields>,
    pub largest: BTreeMap<Ref<LargestObject>, LargestObject>,
    pub batons: BTreeMap<Ref<Baton>, Baton>,
}

impl WorldCopy {
    fn of(world: &World) -> Self {
        fn all<T: Networked + Clone>(world: &World) -> BTreeMap<Ref<T>, T> {
            world.iter::<T>().map(|(id, it)| (id, it.clone())).collect()
        }
        Self { objects: all(world), largest: all(world), batons: all(world) }
    }

    fn visible_to(mut self, player: PlayerId) -> Self {
        self.objects =
            self.objects.iter().filter_map(|(id, it)| Some((*id, it.as_seen_by(player)?))).collect();
        self
    }
}

struct Peer {
    client: Client<TestGame>,
    connection: ConnectionId,
    up: Link,
    down: Link,
}

/// A callback that gets each frame, and the server's objects at every tick so far.
pub trait Observer: FnMut(&Scene, &[WorldCopy]) {}
impl<F: FnMut(&Scene, &[WorldCopy])> Observer for F {}

pub struct Trial {
    server: Server<TestGame>,
    peers: [Peer; 2],
    history: Vec<WorldCopy>,
    pub edits: RandomEdits,
    /// Sees every packet, both ways, before its link does.
    pub tamper: Box<dyn FnMut(Packet) -> Packet>,
}

impl Trial {
    /// Both clients are playing, in an empty world.
    pub fn new(scenario: &Scenario, observe: &mut impl Observer) -> Self {
        let mut config = ServerConfig::default();
        config.tick_rate = TickRate::new(scenario.tick_hz).unwrap();
        config.snapshot_rate = Some(scenario.tick_hz / scenario.ticks_per_snapshot);
        config.max_bytes_per_second = scenario.budget;
        let mut server = Server::new(TestGame, config).unwrap();
        server.advance(Duration::ZERO);
        let mut seeds = Random::new(scenario.seed);
        let peers = PLAYERS.map(|_| Peer {
            client: Client::new(JoinRequest::new("visitor")),
            connection: server.connect(Duration::ZERO),
            up: Link::new(LinkProfile::default(), seeds.bits()),
            down: Link::new(LinkProfile::default(), seeds.bits()),
        });
        let (history, edits) = (vec![WorldCopy::of(server.world())], RandomEdits::new(seeds.bits()));
        let mut trial = Self { server, peers, history, edits, tamper: Box::new(|packet| packet) };
        (0..10).for_each(|_| trial.tick(true, observe));
        assert!(trial.peers.iter().all(|peer| *peer.client.status() == ClientStatus::Playing));
        trial
    }

    pub fn play(&mut self, scenario: &Scenario, observe: &mut impl Observer) {
        for phase in &scenario.phases {
            self.set_links(phase.up, phase.down);
            for tick in 0..phase.ticks {
                self.server.edit(|context| self.edits.step(context));
                self.tick(tick % phase.ticks_per_frame == 0, observe);
            }
        }
    }

    /// Lets the world rest on perfect links, until both clients have shown it for a second.
    pub fn settle(&mut self, observe: &mut impl Observer) {
        /// The smallest budget needs several seconds for the whole world.
        const LIMIT_SECONDS: u32 = 15;
        self.set_links(LinkProfile::default(), LinkProfile::default());
        let (hz, mut agreeing) = (self.server.info().tick_rate.hz(), 0);
        let expected = PLAYERS.map(|player| WorldCopy::of(self.server.world()).visible_to(player));
        for _ in 0..LIMIT_SECONDS * hz {
            self.tick(true, observe);
            agreeing = if self.shown() == expected { agreeing + 1 } else { 0 };
            if agreeing == hz {
                return;
            }
        }
        assert_eq!(self.shown(), expected, "the clients did not converge");
    }

    fn shown(&self) -> [WorldCopy; 2] {
        self.peers.each_ref().map(|peer| WorldCopy::of(peer.client.scene().unwrap().world()))
    }

    fn set_links(&mut self, up: LinkProfile, down: LinkProfile) {
        for peer in &mut self.peers {
            peer.up.set_profile(up);
            peer.down.set_profile(down);
        }
    }

    fn tick(&mut self, draws: bool, observe: &mut impl Observer) {
        let now = self.server.deadline();
        for peer in &mut self.peers {
            while let Some((at, packet)) = peer.up.receive(now) {
                self.server.handle(at, peer.connection, packet);
            }
        }
        self.server.advance(now);
        assert_eq!(self.server.tick().0 as usize, self.history.len());
        self.history.push(WorldCopy::of(self.server.world()));
        while let Some((connection, packet)) = self.server.poll_transmit() {
            assert!(packet.size() <= Packet::MAX_DATAGRAM_BYTES);
            let peer = self.peers.iter_mut().find(|peer| peer.connection == connection).unwrap();
            peer.down.send(now, (self.tamper)(packet));
        }
        for peer in &mut self.peers {
            while let Some((at, packet)) = peer.down.receive(now) {
                peer.client.handle(at, packet);
            }
            if draws && let Some(scene) = peer.client.frame(now, &()) {
                observe(scene, &self.history);
            }
            while let Some(packet) = peer.client.poll_transmit() {
                peer.up.send(now, (self.tamper)(packet));
            }
        }
    }
}
