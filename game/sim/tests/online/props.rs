//! Props and goals as clients see them. They play on the bottom floor of `court`, at y = 27.

use crate::helpers::*;
use cinderkeep_engine::{Button, Netcode, Ref, Server, Vec2, Watch};
use cinderkeep_sim::{Cinderkeep, Input, MatchRules, MatchState, Mode, Prop, PropKind, Reach, Scored};

const UP: Vec2 = Vec2::NEG_Y;

fn court() -> Cinderkeep {
    Cinderkeep::on_built_in("court")
        .unwrap()
        .with_rules(MatchRules { mode: Mode::Goals, ..MatchRules::default() })
}

fn clear_props(server: &mut Server<Cinderkeep>) {
    server.edit(|context| {
        let props: Vec<_> = context.world().iter::<Prop>().map(|(id, _)| id).collect();
        props.into_iter().for_each(|id| context.despawn(id));
    });
}

struct OrbMatch {
    sandbox: TestSandbox,
    orb: Ref<Prop>,
    /// Where each client has drawn the orb, frame by frame.
    drawn: Vec<Vec<Vec2>>,
    watch: Watch<Vec<[i32; 4]>>,
    goals: Vec<Vec<[i32; 4]>>,
}

impl OrbMatch {
    /// Players on links and at places, and one orb at rest.
    fn new(netcode: Netcode, players: &[(&str, f32)], orb_x: f32) -> Self {
        let mut sandbox = sandbox_under(netcode, court());
        clear_props(sandbox.server_mut());
        for (client, (link, x)) in players.iter().enumerate() {
            join(&mut sandbox, "Ada", link);
            idle(&mut sandbox, 2.0);
            put(&mut sandbox, client, Vec2::new(*x, 26.25));
        }
        let mut orb = None;
        sandbox
            .server_mut()
            .edit(|context| orb = Some(context.spawn(Prop::new(PropKind::Orb, Vec2::new(orb_x, 26.56)))));
        idle(&mut sandbox, 4.0);
        let mut watch = Watch::<Vec<[i32; 4]>>::new();
        watch.on_event::<Scored>(|goals, scored, _| goals.push(scored.scores));
        let (drawn, goals) = (vec![Vec::new(); players.len()], vec![Vec::new(); players.len()]);
        Self { sandbox, orb: orb.unwrap(), drawn, watch, goals }
    }

    /// `act` gives each client's aim, and whether it presses grab, from whether it sees the orb in reach.
    fn play(&mut self, frames: u32, mut act: impl FnMut(usize, u32, bool) -> (Vec2, bool)) {
        for frame in 0..frames {
            self.sandbox.advance(FRAME);
            for client in 0..self.drawn.len() {
                let Some(world) = self.sandbox.client(client).scene().map(|scene| scene.world()) else {
                    continue;
                };
                let me = character_in(world, &self.sandbox, client).unwrap();
                let map = self.sandbox.server().game().map();
                let reach_for = Reach::for_input(map, world, me);
                let (way, grabs) = act(client, frame, Reach::nearest(map, world, me).is_some());
                let input = Input {
                    grab: if grabs { TAP } else { Button::default() },
                    reach_for,
                    aim: me.muzzle() + way * 9.0,
                    ..Input::default()
                };
                let Some(scene) = self.sandbox.frame(client, &input) else { continue };
                self.watch.dispatch(scene, &mut self.goals[client]);
                self.drawn[client]
                    .push(scene.world().get(self.orb).expect("it never flickers").motion.position);
            }
        }
    }

    /// The client that holds the orb, on the server and then on each client.
    fn holders(&self) -> Vec<Option<usize>> {
        let clients = (0..self.drawn.len()).map(|client| drawn(&self.sandbox, client));
        let worlds = [self.sandbox.server().world()].into_iter().chain(clients);
        worlds
            .map(|world| world.get(self.orb).unwrap().custody.holder().map(|it| it.0 as usize - 1))
            .collect()
    }

    fn longest_step(&self, client: usize) -> f32 {
        self.drawn[client].windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max)
    }
}

#[test]
fn a_grab_and_a_throw_show_at_once_and_the_whole_flight_needs_no_correction() {
    let mut game = OrbMatch::new(Netcode::Snapshots, &[("rtt=300", 8.0)], 9.5);
    let before = game.sandbox.client(ADA).stats().corrections;
    game.play(2, |_, frame, _| (UP, frame == 0));
    assert_eq!(game.holders(), [None, Some(ADA)]);
    game.play(4, |_, _, _| (Vec2::X, false));
    game.play(600, |_, frame, _| (Vec2::new(1.0, -0.2), frame == 0));
    assert!(game.drawn[ADA][10].x - game.drawn[ADA][6].x > 1.3, "{:?}", &game.drawn[ADA][..12]);
    assert_eq!(game.sandbox.client(ADA).stats().corrections, before);
    assert!(game.longest_step(ADA) < 0.62, "{}", game.longest_step(ADA));
}

#[test]
fn of_two_who_grab_at_once_one_gets_it_and_the_losers_picture_recovers_smoothly() {
    for links in [["rtt=200", "rtt=200"], ["rtt=300,jitter=20,loss=5", "rtt=40"]] {
        let mut game = OrbMatch::new(Netcode::Snapshots, &[(links[0], 10.3), (links[1], 13.5)], 12.0);
        game.play(2, |_, frame, _| (UP, frame == 0));
        assert_eq!(game.holders(), [None, Some(ADA), Some(BOB)], "each sees its own grab");
        game.play(90, |_, _, _| (UP, false));
        assert_eq!(game.holders(), [Some(BOB); 3]);
        assert!(game.longest_step(ADA) < 0.75, "{}", game.longest_step(ADA));
        assert!(game.drawn[ADA][91].distance(game.drawn[BOB][91]) < 0.01);
    }
}

#[test]
fn a_throw_is_caught_at_200_ms_as_the_catcher_sees_it_under_snapshots_and_rollback() {
    for netcode in [Netcode::Snapshots, "rollback".parse().unwrap()] {
        let link = "rtt=200,jitter=10,loss=2";
        let mut game = OrbMatch::new(netcode, &[(link, 6.0), (link, 16.0)], 7.5);
        let (lob, mut has_reached) = (Vec2::new(1.0, -0.42), false);
        game.play(40, |client, frame, _| (lob, (client, frame) == (ADA, 0)));
        game.play(120, |client, frame, is_in_reach| match client {
            ADA => (lob, frame == 0),
            _ => (UP, is_in_reach && !std::mem::replace(&mut has_reached, true)),
        });
        assert_eq!(game.holders(), [Some(BOB); 3], "{netcode}");
        let steps = [ADA, BOB].map(|client| game.longest_step(client));
        assert!(netcode != Netcode::Snapshots || steps.iter().all(|step| *step < 1.0), "{steps:?}");
    }
}

#[test]
fn a_late_joiner_sees_who_holds_what_and_a_leavers_prop_is_released() {
    for &netcode in Netcode::ALL {
        let mut game = OrbMatch::new(netcode, &[("rtt=80", 10.5)], 12.0);
        game.play(60, |_, frame, _| (UP, frame == 0));
        let late = join(&mut game.sandbox, "Late", "rtt=100,loss=10");
        idle(&mut game.sandbox, 3.0);
        let seen = |game: &OrbMatch| *drawn(&game.sandbox, late).get(game.orb).unwrap();
        assert_eq!(seen(&game).custody.holder(), game.sandbox.client(ADA).player(), "{netcode}");
        game.sandbox.client_mut(ADA).leave();
        idle(&mut game.sandbox, 1.0);
        assert_eq!(seen(&game).custody.mover(), None, "{netcode}");
        idle(&mut game.sandbox, 8.0);
        let truth = game.sandbox.server().world().get(game.orb).unwrap().motion;
        assert!(truth.asleep && seen(&game).motion.position == truth.position, "{netcode}");
    }
}

#[test]
fn each_goal_event_arrives_once_and_a_late_joiner_on_a_lossy_link_has_the_scores() {
    for &netcode in Netcode::ALL {
        let mut game = OrbMatch::new(netcode, &[("rtt=60", 46.0), ("rtt=100,jitter=20,loss=25", 20.0)], 44.5);
        let way = Vec2::new(1.0, -1.25);
        game.play(3 * 180, |client, frame, _| (way, client == ADA && [0, 40].contains(&(frame % 180))));
        assert_eq!(game.goals, vec![[1, 2, 3].map(|red| [red, 0, 0, 0]); 2], "{netcode}");
        let late = join(&mut game.sandbox, "Late", "rtt=100,loss=25");
        idle(&mut game.sandbox, 4.0);
        assert_eq!(MatchState::of(drawn(&game.sandbox, late)).unwrap().scores, [3, 0, 0, 0]);
    }
}

#[test]
fn a_grab_whose_input_reaches_the_server_late_still_takes_the_prop() {
    for lost_frames in [2, 6] {
        let mut game = OrbMatch::new(Netcode::Snapshots, &[("rtt=150", 10.5)], 12.0);
        game.sandbox.set_link(ADA, "loss=100".parse().unwrap());
        game.play(lost_frames, |_, frame, _| (UP, frame == 0));
        game.sandbox.set_link(ADA, "rtt=150".parse().unwrap());
        game.play(40, |_, _, _| (UP, false));
        assert_eq!(game.holders(), [Some(ADA); 2], "{lost_frames} lost");
    }
}
