//! What 200 props cost a client of a server with the default settings.

use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{Angle, Client, JoinRequest, Packet, PlayerId, Random, Ref, Server, Vec2};
use cinderkeep_engine::{ConnectionId, LinkProfile};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input, MatchRules, MatchState, Mode, Prop, PropKind, Skill};
use std::collections::BTreeMap;
use std::time::Duration;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const PROPS: usize = 200;

struct Peer {
    client: Client<Cinderkeep>,
    connection: ConnectionId,
    up: Link,
    down: Link,
    /// With headers, as a link counts them.
    bytes: usize,
    /// Each prop's newest place, and how often that has changed.
    updates: BTreeMap<Ref<Prop>, (Vec2, u32)>,
}

struct PropMatch {
    server: Server<Cinderkeep>,
    peers: Vec<Peer>,
    now: Duration,
    random: Random,
}

impl PropMatch {
    /// Four players who stand on `court`, all of which each is sent, with `props` instead of its own.
    fn new(props: usize) -> Self {
        let settings = MatchSettings { map: "court".into(), ..MatchSettings::default() };
        let mut server = settings.start().unwrap();
        server.edit(|context| {
            let own: Vec<_> = context.world().iter::<Prop>().map(|(id, _)| id).collect();
            own.into_iter().for_each(|id| context.despawn(id));
            for at in 0..props {
                let place = Vec2::new(6.5 + (at % 40) as f32 * 1.1, [25.5, 22.5, 15.5, 9.5, 6.5][at / 40]);
                context.spawn(Prop::new([PropKind::Crate, PropKind::Orb][at % 2], place));
            }
        });
        let link: LinkProfile = "rtt=100".parse().unwrap();
        let peer = |seed| Peer {
            client: Client::new(JoinRequest::new("Ada")),
            connection: server.connect(Duration::ZERO),
            up: Link::new(link, seed),
            down: Link::new(link, seed),
            bytes: 0,
            updates: BTreeMap::new(),
        };
        Self { peers: (0..4).map(peer).collect(), server, now: Duration::ZERO, random: Random::new(1) }
    }

    /// Each player takes the authority of a quarter of the props, as by shooting them.
    fn kick_props(&mut self) {
        self.server.edit(|context| {
            let (props, now): (Vec<_>, _) =
                (context.world().iter::<Prop>().map(|(id, _)| id).collect(), context.tick());
            for (at, id) in (0..).zip(props) {
                let prop = context.get_mut(id).unwrap();
                if self.random.chance(1.0 / 30.0) || prop.motion.velocity.length() < 0.5 {
                    let impulse = Angle::from_turns(self.random.range(0.55..0.95)).direction()
                        * 10.0
                        * prop.kind.mass();
                    prop.motion.kick(prop.kind, impulse, prop.motion.position + Vec2::X * 0.05);
                    prop.custody.touch(PlayerId(1 + at % 4), now);
                }
            }
        });
    }

    fn play(&mut self, seconds: u32, are_kicked: bool) {
        self.peers.iter_mut().for_each(|peer| (peer.bytes, peer.updates) = Default::default());
        for _ in 0..seconds * 60 {
            self.now += FRAME;
            if are_kicked {
                self.kick_props();
            }
            for peer in &mut self.peers {
                std::iter::from_fn(|| peer.up.receive(self.now))
                    .for_each(|(at, it)| self.server.handle(at, peer.connection, it));
            }
            self.server.advance(self.now);
            while let Some((connection, packet)) = self.server.poll_transmit() {
                let peer = self.peers.iter_mut().find(|peer| peer.connection == connection).unwrap();
                peer.bytes += packet.size() + Packet::HEADER_BYTES;
                peer.down.send(self.now, packet);
            }
            self.peers.iter_mut().for_each(|peer| peer.draw(self.now));
        }
    }

    fn most_kbps(&self, seconds: u32) -> f32 {
        self.peers.iter().map(|peer| peer.bytes).max().unwrap() as f32 * 8e-3 / seconds as f32
    }
}

impl Peer {
    fn draw(&mut self, now: Duration) {
        std::iter::from_fn(|| self.down.receive(now)).for_each(|(at, packet)| self.client.handle(at, packet));
        if let Some(scene) = self.client.frame(now, &Input::default()) {
            for (id, _) in scene.world().iter::<Prop>() {
                let newest = scene.blend(id).unwrap().to.motion.position;
                let (last, count) = self.updates.entry(id).or_default();
                *count += u32::from(std::mem::replace(last, newest) != newest);
            }
        }
        std::iter::from_fn(|| self.client.poll_transmit()).for_each(|packet| self.up.send(now, packet));
    }
}

#[test]
fn two_hundred_moving_props_fit_256_kbps_at_ten_updates_a_second_and_resting_ones_cost_nothing() {
    let (mut game, mut empty) = (PropMatch::new(PROPS), PropMatch::new(0));
    game.play(4, true);
    game.play(8, true);
    assert!(game.peers.iter().all(|peer| peer.updates.len() == PROPS));
    let fewest =
        game.peers.iter().flat_map(|peer| peer.updates.values()).map(|(_, count)| *count).min().unwrap()
            as f32
            / 8.0;
    println!("moving: {:.1} kbit/s, and at least {fewest} updates a second", game.most_kbps(8));
    assert!(game.most_kbps(8) < 256.0 && fewest >= 10.0);

    for game in [&mut game, &mut empty] {
        game.play(15, false);
        game.play(4, false);
    }
    println!("at rest: {:.1} kbit/s, against {:.1} with none", game.most_kbps(4), empty.most_kbps(4));
    assert!(game.most_kbps(4) <= 1.1 * empty.most_kbps(4));
}

#[test]
fn a_match_of_goals_survives_a_rollback_at_every_tick() {
    let rules = MatchRules { warm_up_s: Some(3), ..MatchRules::standard(Mode::Goals) };
    let settings =
        MatchSettings { map: "court".into(), rules, bots: 6, skill: Skill::Hard, ..MatchSettings::default() };
    assert_eq!(settings.start().unwrap().sync_test(40 * 60), Ok(()));
    let mut same = settings.start().unwrap();
    (0..40 * 60).for_each(|_| same.advance(same.deadline()));
    assert!(MatchState::of(same.world()).unwrap().scores.iter().sum::<i32>() >= 5, "props were thrown");
}

#[test]
fn goals_on_a_map_without_them_is_refused_with_the_reason() {
    let start = |map: &str, rotation: &[&str]| {
        let (rules, rotation) =
            (MatchRules::standard(Mode::Goals), rotation.iter().map(|it| it.into()).collect());
        MatchSettings { map: map.into(), rotation, rules, ..MatchSettings::default() }.start()
    };
    assert_eq!(start("court", &[]).unwrap().game().next_map(), Some("court"));
    for refused in [start("keep", &[]), start("court", &["keep"])] {
        assert!(refused.err().unwrap().to_string().contains("\"keep\" lacks goals for two sides"));
    }
}
