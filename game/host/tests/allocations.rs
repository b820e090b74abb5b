//! A server in a steady fight leaves the heap alone: taking inputs, simulating, encoding and handing out packets.

use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{Client, ConnectionId, JoinRequest, LinkProfile, Packet, Server};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Bot, Cinderkeep, Input, MatchRules, Mode, PlayerSession, Skill};
use std::time::Duration;

const PLAYERS: u32 = 16;
const WARM_UP_TICKS: u32 = 3_000;
const COUNTED_TICKS: u32 = 1_000;

/// A person's client, played by a bot.
struct RemotePlayer {
    client: Client<Cinderkeep>,
    bot: Bot,
    connection: ConnectionId,
    up: Link,
    down: Link,
}

impl RemotePlayer {
    fn play_frame(&mut self, now: Duration, dt: f32) {
        while let Some((at, packet)) = self.down.receive(now) {
            self.client.handle(at, packet);
        }
        let input = match (self.client.game(), self.client.scene(), self.client.player()) {
            (Some(game), Some(scene), Some(me)) => self.bot.think(game, scene.world(), me, dt),
            _ => Input::default(),
        };
        self.client.frame(now, &input);
        while let Some(packet) = self.client.poll_transmit() {
            self.up.send(now, packet);
        }
    }
}

struct Fight {
    server: Server<Cinderkeep>,
    people: Vec<RemotePlayer>,
}

impl Fight {
    /// Bots take the seats that `people` leave.
    fn new(mode: Mode, people: u32, link: &str) -> Self {
        let rules = MatchRules { mode, ..MatchRules::default() };
        let mut settings = MatchSettings {
            map: mode.default_map().into(),
            rules,
            bots: PLAYERS,
            ..MatchSettings::default()
        };
        settings.server.max_players = PLAYERS;
        let (mut server, link): (_, LinkProfile) = (settings.start().unwrap(), link.parse().unwrap());
        server.issue_tickets([7; 32]);
        server.advance(Duration::ZERO);
        let person = |seed: u64| RemotePlayer {
            client: Client::new(JoinRequest::new("Ada")),
            bot: Bot::new(seed, Skill::default()),
            connection: server.connect(Duration::ZERO),
            up: Link::new(link, seed * 2),
            down: Link::new(link, seed * 2 + 1),
        };
        Self { people: (0..people.into()).map(person).collect(), server }
    }

    /// Returns how often the server allocated.
    fn tick(&mut self) -> u64 {
        let (now, dt) = (self.server.deadline(), self.server.info().tick_rate.dt());
        let mut arrived = Vec::new();
        for person in &mut self.people {
            person.play_frame(now, dt);
            arrived.extend(std::iter::from_fn(|| person.up.receive(now)).map(|it| (person.connection, it)));
        }
        let mut sent = Vec::with_capacity(1_000);
        let counted = allocation_counter::measure(|| {
            arrived.drain(..).for_each(|(from, (at, packet))| self.server.handle(at, from, packet));
            self.server.advance(now);
            sent.extend(std::iter::from_fn(|| self.server.poll_transmit()));
            while self.server.poll_event().is_some() {}
        });
        for (to, packet) in sent {
            // As a transport does, which is done with a datagram once it has encrypted it.
            let copy = match packet {
                Packet::Datagram(bytes) => Packet::Datagram(bytes.to_vec().into()),
                other => other,
            };
            self.people.iter_mut().find(|it| it.connection == to).unwrap().down.send(now, copy);
        }
        counted.count_total
    }

    fn deaths(&self) -> u32 {
        self.server.world().iter::<PlayerSession>().map(|(_, it)| it.deaths).sum()
    }

    fn assert_that_it_settles_to_no_allocations(mut self) {
        let at_first: u64 = (0..WARM_UP_TICKS).map(|_| self.tick()).sum();
        assert!(at_first > 0, "allocations are not being counted");
        let deaths_before = self.deaths();
        let counts = (0..COUNTED_TICKS).map(|tick| (tick, self.tick()));
        let allocating: Vec<_> = counts.filter(|(_, count)| *count > 0).take(20).collect();
        assert_eq!(allocating, [], "the first ticks that allocated, and how often");

        assert_eq!(self.server.world().iter::<PlayerSession>().count(), PLAYERS as usize);
        assert!(self.people.iter().all(|it| it.client.stats().snapshots > u64::from(WARM_UP_TICKS)));
        assert!(self.deaths() - deaths_before >= PLAYERS, "{} deaths", self.deaths() - deaths_before);
    }
}

#[test]
fn sixteen_people_fight_and_respawn_for_a_thousand_ticks_without_an_allocation() {
    Fight::new(Mode::Deathmatch, PLAYERS, "rtt=40").assert_that_it_settles_to_no_allocations();
}

#[test]
fn sixteen_bots_play_goals_with_props_without_an_allocation() {
    Fight::new(Mode::Goals, 0, "rtt=0").assert_that_it_settles_to_no_allocations();
}

#[test]
fn people_on_bad_links_fight_bots_without_an_allocation() {
    Fight::new(Mode::Deathmatch, PLAYERS / 2, "rtt=150,jitter=20,loss=5")
        .assert_that_it_settles_to_no_allocations();
}
