//! Who is sent what, between the two ends of a hall that is longer than anyone sees.

use crate::helpers::*;
use cinderkeep_engine::{Axis, Vec2, Watch};
use cinderkeep_sim::tuning::view::{FIGURE_TILES, SCREEN_HALF_TILES, WINDOW_HALF_TILES};
use cinderkeep_sim::{Announcement, Bot, Cinderkeep, Hit, Input, Kill, Map, PlayerSession, Registries, Shot};
use cinderkeep_sim::{GiveUp, MatchRules, Mode, PlayerCharacter};

/// Near the walls, on the floor.
const WEST: Vec2 = Vec2::new(1.375, 28.25);
const EAST: Vec2 = Vec2::new(74.625, 28.25);

/// With a spawn point near each end.
fn hall() -> Cinderkeep {
    let tmx = crate::test_maps::tmx_of([76, 29], true, &[(5.0, 29.0), (71.0, 29.0)], |_, _| ' ');
    Cinderkeep::on(Map::from_tmx("hall", &tmx).unwrap())
}

fn at_opposite_ends(link: &str) -> TestSandbox {
    let mut sandbox = new_sandbox(hall(), 60);
    for (name, place) in [("Ada", WEST), ("Bob", EAST)] {
        let client = join(&mut sandbox, name, link);
        idle(&mut sandbox, 2.0);
        put(&mut sandbox, client, place);
    }
    idle(&mut sandbox, 2.0);
    sandbox
}

fn seen_by_ada(sandbox: &TestSandbox, client: usize) -> Option<Vec2> {
    character_in(drawn(sandbox, ADA), sandbox, client).map(|it| it.position)
}

/// Plays with Ada idle and her frames going to `watch`.
fn watch_for<V>(sandbox: &mut TestSandbox, frames: u32, others: Input, watch: &mut Watch<V>, view: &mut V) {
    sandbox.run(FRAME * frames, |at, client| {
        if at != ADA {
            return others;
        }
        client.scene().into_iter().for_each(|scene| watch.dispatch(scene, view));
        Input::default()
    });
}

#[test]
fn of_a_far_fight_only_the_sessions_and_the_kill_are_sent() {
    let mut sandbox = at_opposite_ends("rtt=50");
    let cy = join(&mut sandbox, "Cy", "rtt=50");
    idle(&mut sandbox, 2.0);
    put(&mut sandbox, cy, EAST - Vec2::X * 1.5);
    idle(&mut sandbox, 1.0);
    assert_eq!([BOB, cy].map(|client| seen_by_ada(&sandbox, client)), [None, None]);

    let mut watch = Watch::<[u32; 3]>::new();
    watch.on_event::<Shot>(|counts, _, _| counts[0] += 1);
    watch.on_event::<Hit>(|counts, _, _| counts[1] += 1).on_event::<Kill>(|counts, _, _| counts[2] += 1);
    let (mut counts, fire) = ([0; 3], HOLD);
    watch_for(&mut sandbox, 90, Input { fire, aim: EAST, ..Input::default() }, &mut watch, &mut counts);
    assert_eq!(counts, [0, 0, 1]);
    assert_eq!(drawn(&sandbox, ADA).iter::<PlayerSession>().count(), 3);
}

#[test]
fn a_shot_from_out_of_view_is_sent_if_it_reaches_into_view() {
    let (mut sandbox, mut watch, mut shots) = (at_opposite_ends("rtt=50"), Watch::<u32>::new(), 0);
    watch.on_event::<Shot>(|shots, _, _| *shots += 1);
    let firing = Input { fire: HOLD, aim: WEST, ..Input::default() };
    watch_for(&mut sandbox, 60, firing, &mut watch, &mut shots);
    assert!(shots >= 5 && seen_by_ada(&sandbox, BOB).is_none(), "{shots}");
}

#[test]
fn nothing_pops_in_on_screen_at_300_ms() {
    for bob_waits_frames in [0, 60, 90, 105, 120] {
        let mut sandbox = at_opposite_ends("rtt=300,jitter=20,loss=5");
        assert_eq!(seen_by_ada(&sandbox, BOB), None);
        let first_sight = (0..300).find_map(|frame| {
            let runs = [1.0, if frame >= bob_waits_frames { -1.0 } else { 0.0 }];
            sandbox.run(FRAME, |at, _| Input { run: Axis::new(runs[at]), ..Input::default() });
            seen_by_ada(&sandbox, ADA).zip(seen_by_ada(&sandbox, BOB))
        });
        let (ada, bob) = first_sight.expect("Bob never came into view");
        let screen_edge = (ada.x + SCREEN_HALF_TILES.x).max(2.0 * WINDOW_HALF_TILES.x);
        assert!(bob.x - FIGURE_TILES > screen_edge, "Ada at {ada} first saw Bob at {bob}");
    }
}

#[test]
fn the_view_stays_where_a_character_died() {
    let mut sandbox = at_opposite_ends("rtt=50");
    kill(&mut sandbox, ADA);
    idle(&mut sandbox, 1.0);
    assert_eq!(seen_by_ada(&sandbox, BOB), None);
    put(&mut sandbox, BOB, WEST);
    idle(&mut sandbox, 0.5);
    assert_eq!(seen_by_ada(&sandbox, BOB), Some(WEST));
}

#[test]
fn those_around_a_spawn_point_are_drawn_before_the_player_respawns_there() {
    let mut sandbox = at_opposite_ends("rtt=150,jitter=20,loss=5");
    let cy = join(&mut sandbox, "Cy", "rtt=50");
    idle(&mut sandbox, 2.0);
    // With Cy in the west, the spawn point furthest from enemies is in the east.
    put(&mut sandbox, cy, WEST);
    put(&mut sandbox, BOB, WEST);
    kill(&mut sandbox, ADA);
    idle(&mut sandbox, 1.87);
    put(&mut sandbox, BOB, EAST);
    while seen_by_ada(&sandbox, ADA).is_none() {
        idle(&mut sandbox, 0.01);
    }
    assert!(seen_by_ada(&sandbox, ADA).unwrap().x > 40.0);
    assert_eq!(seen_by_ada(&sandbox, BOB), Some(EAST));
}

#[test]
fn a_registry_keeps_a_player_whose_character_leaves_the_view_and_returns() {
    let (mut sandbox, mut watch, mut registries) =
        (new_sandbox(hall(), 60), Watch::new(), Registries::default());
    Registries::attach(&mut watch, |registries| registries);
    ["Ada", "Bob"].into_iter().for_each(|name| _ = join(&mut sandbox, name, "rtt=150,jitter=20,loss=5"));
    watch_for(&mut sandbox, 120, Input::default(), &mut watch, &mut registries);
    put(&mut sandbox, ADA, WEST);
    let (player, character) = (sandbox.client(BOB).player().unwrap(), character_id(&sandbox, BOB).unwrap());
    let mut move_bob = |place| {
        put(&mut sandbox, BOB, place);
        watch_for(&mut sandbox, 120, Input::default(), &mut watch, &mut registries);
        (registries.all.announcements().collect::<Vec<_>>(), registries.all.character(player))
    };
    move_bob(WEST);
    assert_eq!(move_bob(EAST), (vec![Announcement::CharacterRemoved { player, character }], None));
    assert_eq!(move_bob(WEST), (vec![Announcement::CharacterArrived { player, character }], Some(character)));
}

#[test]
fn a_bot_on_a_client_finds_an_enemy_that_starts_out_of_view() {
    let (mut sandbox, mut bot) = (at_opposite_ends("rtt=50"), Bot::new(1, Default::default()));
    let ada = character(&sandbox, ADA).session;
    let scored = (0..90).any(|_| {
        let input = |at, client: &_| if at == ADA { bot_input(&mut bot, client) } else { Input::default() };
        sandbox.run(FRAME * 60, input);
        sandbox.server().world().get(ada).unwrap().score > 0
    });
    assert!(scored);
}

#[test]
fn a_dead_player_in_survival_is_sent_the_far_off_player_that_they_watch() {
    let rules = MatchRules { mode: Mode::Survival, ..MatchRules::default() };
    let game = Cinderkeep::on_built_in("depths").unwrap().with_rules(rules);
    let mut sandbox = with_ada_and_bob(sandbox_under(Default::default(), game), "rtt=100");
    sandbox.join(cinderkeep_engine::JoinRequest::new("Cy"), "rtt=100".parse().unwrap());
    idle(&mut sandbox, 1.0);
    sandbox.client_mut(BOB).call(&GiveUp).unwrap();
    // The three of them start the second round.
    idle(&mut sandbox, 6.0);
    let in_view = |sandbox: &TestSandbox| {
        Vec::from_iter(
            sandbox.client(ADA).scene().unwrap().world().iter::<PlayerCharacter>().map(|(_, it)| it.owner),
        )
    };
    let ada = sandbox.client(ADA).player().unwrap();
    assert_eq!(in_view(&sandbox), [ada]);
    sandbox.client_mut(ADA).call(&GiveUp).unwrap();
    idle(&mut sandbox, 3.0);
    let watched = sandbox.server().world().owned_by::<PlayerSession>(ada).unwrap().1.watching;
    assert_eq!(in_view(&sandbox), [watched.unwrap()]);
}
