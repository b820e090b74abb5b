//! What players do to props, and goals.

use crate::arena::*;
use cinderkeep_engine::{Ref, Vec2};
use cinderkeep_sim::{
    Cinderkeep, Input, Map, MatchRules, Mode, Phase, Prop, PropKind, Reach, Team, WeaponKind,
};

/// A room with a wall at x = 30 if asked, red's goal at the west end and blue's at the east.
fn goals_map(objects: &str, has_wall: bool) -> String {
    let goals = r#"<object id="2" type="goal" name="red" x="0" y="512" width="48" height="128"/>
        <object id="3" type="goal" name="Blue" x="912" y="512" width="48" height="128"/>"#;
    tmx(|x, _| if has_wall && x == 30 { '#' } else { ' ' })
        .replace("</objectgroup>", &format!("{goals}{objects}</objectgroup>"))
}

fn goals_on(tmx: &str) -> Cinderkeep {
    Cinderkeep::on(Map::from_tmx("pitch", tmx).unwrap())
        .with_rules(MatchRules { mode: Mode::Goals, ..MatchRules::default() })
}

/// Players and one resting prop, on the floor.
fn scene(hz: u32, players: &[f32], kind: PropKind, x: f32) -> (Arena, Ref<Prop>) {
    let mut arena = Arena::on_floor(goals_on(&goals_map("", false)), hz, players);
    let id = add(&mut arena, kind, x);
    (arena, id)
}

fn add(arena: &mut Arena, kind: PropKind, x: f32) -> Ref<Prop> {
    let mut id = None;
    arena
        .server
        .edit(|context| id = Some(context.spawn(Prop::new(kind, Vec2::new(x, FLOOR - kind.half_size())))));
    arena.play_until(&[], |arena| prop(arena, id.unwrap()).motion.asleep);
    id.unwrap()
}

fn prop(arena: &Arena, id: Ref<Prop>) -> Prop {
    *arena.server.world().get(id).unwrap()
}

fn aiming(arena: &Arena, player: usize, way: Vec2) -> Input {
    Input { aim: arena.character(player).muzzle() + way * 50.0, ..run(0.0) }
}

fn grab(arena: &Arena, player: usize, way: Vec2) -> Input {
    Input {
        grab: TAP,
        reach_for: Reach::nearest(arena.server.game().map(), arena.server.world(), arena.character(player)),
        ..aiming(arena, player, way)
    }
}

fn pick_up_and_throw(arena: &mut Arena, way: Vec2) {
    arena.step(&[grab(arena, 0, way)]);
    arena.play(0.4, &[aiming(arena, 0, way)]);
    arena.step(&[grab(arena, 0, way)]);
}

#[test]
fn walking_into_a_prop_pushes_it_and_gives_authority_until_it_rests() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, PropKind::Crate), (hz, PropKind::Orb)]) {
        let (mut arena, id) = scene(hz, &[10.0], kind, 12.0);
        arena.play(0.4, &[run(1.0)]);
        assert!(prop(&arena, id).motion.position.x > 12.5, "{kind:?} at {hz} Hz");
        assert_eq!(prop(&arena, id).custody.mover(), Some(arena.id(0)));
        arena.play_until(&[], |arena| prop(arena, id).motion.asleep);
        assert_eq!(prop(&arena, id).custody.mover(), None);
    }
}

#[test]
fn a_player_stands_on_a_crate_without_waking_it_jumps_from_it_and_can_drop_off() {
    for hz in RATES_HZ {
        let (mut arena, id) = scene(hz, &[10.0], PropKind::Crate, 20.0);
        arena.place(0, 20.25, FLOOR - 6.0);
        arena.play(2.0, &[]);
        assert_near(arena.feet(0).y, FLOOR - 1.0, 0.04, hz);
        assert!(arena.character(0).grounded && prop(&arena, id).motion.asleep);
        arena.step(&[jump(PRESS)]);
        assert!(arena.character(0).velocity.y < 0.0 && arena.character(0).air_jumps == 1);
        arena.play(2.0, &[Input { drop: HOLD, ..run(0.0) }]);
        assert_eq!(arena.feet(0).y, FLOOR);
    }
}

#[test]
fn a_crate_goes_on_bearing_a_player_when_another_shoots_it() {
    let (mut arena, id) = scene(60, &[10.0, 14.0], PropKind::Crate, 20.0);
    arena.place(0, 20.25, FLOOR - 3.0);
    arena.play(2.0, &[]);
    arena.step(&[run(0.0), fire(TAP, prop(&arena, id).motion.position)]);
    assert!(!prop(&arena, id).motion.asleep);
    for _ in 0..6 {
        arena.step(&[]);
        assert!(arena.character(0).grounded && arena.feet(0).y < FLOOR - 0.9, "{}", arena.feet(0));
    }
}

#[test]
fn a_grab_passes_over_a_nearer_prop_behind_a_wall() {
    let mut arena = Arena::on_floor(goals_on(&goals_map("", true)), 60, &[29.4]);
    let [_, in_the_open] = [31.55, 27.15].map(|x| add(&mut arena, PropKind::Orb, x));
    arena.step(&[grab(&arena, 0, Vec2::NEG_Y)]);
    assert_eq!(prop(&arena, in_the_open).custody.holder(), Some(arena.id(0)));
}

#[test]
fn a_carried_prop_keeps_up_with_a_runner_and_a_throw_flies_where_it_is_aimed() {
    for hz in RATES_HZ {
        let (mut arena, id) = scene(hz, &[10.0], PropKind::Orb, 11.5);
        arena.step(&[grab(&arena, 0, Vec2::NEG_Y)]);
        arena.play(1.0, &[Input { aim: Vec2::new(15.0, -9_000.0), ..run(1.0) }]);
        let offset = prop(&arena, id).motion.position - arena.character(0).muzzle();
        assert!(offset.distance(Vec2::NEG_Y * 1.125) < 0.1, "{offset} at {hz} Hz");
        arena.step(&[grab(&arena, 0, Vec2::new(-1.0, -1.0))]);
        let Prop { motion, custody, .. } = prop(&arena, id);
        assert_near(motion.velocity.x, -17.0, 0.5, hz);
        assert_eq!((custody.holder(), custody.mover()), (None, Some(arena.id(0))));
    }
}

#[test]
fn the_nearest_of_two_who_grab_in_one_tick_gets_it_whoever_joined_first() {
    for (places, winner) in [([18.8, 21.6], 0), ([18.4, 21.2], 1)] {
        let (mut arena, id) = scene(60, &places, PropKind::Crate, 20.0);
        arena.step(&[grab(&arena, 0, Vec2::NEG_Y), grab(&arena, 1, Vec2::NEG_Y)]);
        assert_eq!(prop(&arena, id).custody.holder(), Some(arena.id(winner)));
    }
}

#[test]
fn a_prop_out_of_reach_or_behind_a_wall_cannot_be_grabbed_whatever_the_input_says() {
    for (player_x, prop_x) in [(20.0, 23.25), (29.6, 31.5)] {
        let mut arena = Arena::on_floor(goals_on(&goals_map("", true)), 60, &[player_x]);
        let id = add(&mut arena, PropKind::Crate, prop_x);
        arena.step(&[Input { grab: TAP, reach_for: Some(Reach { prop: id, sequence: 0 }), ..run(0.0) }]);
        assert_eq!(prop(&arena, id).custody.holder(), None);
    }
}

#[test]
fn nothing_thrown_at_a_one_tile_wall_goes_through_it() {
    for (hz, gap) in
        RATES_HZ.into_iter().flat_map(|hz| (0..12).map(move |step| (hz, 0.4 + 0.3 * step as f32)))
    {
        let mut arena = Arena::on_floor(goals_on(&goals_map("", true)), hz, &[30.0 - gap]);
        let id = add(&mut arena, PropKind::Orb, 28.8 - gap);
        pick_up_and_throw(&mut arena, Vec2::X);
        arena.play(0.5, &[]);
        assert!(prop(&arena, id).motion.position.x < 30.0, "from {gap} at {hz} Hz");
    }
}

#[test]
fn every_weapon_moves_a_prop_and_takes_its_authority_and_only_the_lance_goes_on_through() {
    for kind in WeaponKind::ALL {
        let (mut arena, id) = scene(60, &[10.0, 18.0], PropKind::Crate, 13.0);
        arena.change(0, |it| it.weapon.give(kind));
        arena.step(&[fire(TAP, Vec2::new(18.0, FLOOR - 0.7))]);
        arena.play_until(&[], |arena| prop(arena, id).motion.position.x > 13.03);
        assert_eq!(prop(&arena, id).custody.mover(), Some(arena.id(0)), "{kind:?}");
        let damage = 100 - arena.character(1).health;
        assert!(if kind == WeaponKind::Lance { damage == 70 } else { damage <= 18 }, "{kind:?}: {damage}");
    }
}

#[test]
fn authority_passes_from_a_thrown_prop_to_the_one_that_it_hits() {
    let (mut arena, _) = scene(60, &[10.0], PropKind::Crate, 11.5);
    let other = add(&mut arena, PropKind::Orb, 15.0);
    pick_up_and_throw(&mut arena, Vec2::X);
    arena.play_until(&[], |arena| !prop(arena, other).motion.asleep);
    assert_eq!(prop(&arena, other).custody.mover(), Some(arena.id(0)));
}

#[test]
fn a_prop_is_dropped_when_its_holder_dies_and_the_kill_scores_nothing() {
    let (mut arena, id) = scene(60, &[10.0, 20.0], PropKind::Orb, 8.5);
    arena.step(&[grab(&arena, 0, Vec2::NEG_Y)]);
    let inputs = [aiming(&arena, 0, Vec2::NEG_Y), fire(HOLD, arena.character(0).position)];
    arena.play_until(&inputs, |arena| prop(arena, id).custody.holder().is_none());
    assert!(arena.alive(0).is_none());
    assert_eq!((arena.session(1).kills, arena.session(1).score, arena.match_state().scores), (1, 0, [0; 4]));
}

#[test]
fn a_throw_into_an_open_enemy_goal_scores_for_its_authority_and_the_prop_goes_home() {
    for hz in RATES_HZ {
        let (mut arena, id) = scene(hz, &[50.0, 30.0], PropKind::Orb, 51.5);
        pick_up_and_throw(&mut arena, Vec2::X);
        arena.play(1.0, &[]);
        let scored = arena.events.goals.iter().map(|it| (it.scorer, it.team, it.against, it.scores));
        assert_eq!(scored.collect::<Vec<_>>(), [(arena.id(0), Team::Red, Team::Blue, [1, 0, 0, 0])]);
        assert_eq!((arena.match_state().scores, arena.session(0).score), ([1, 0, 0, 0], 1));
        assert_near(prop(&arena, id).motion.position.x, 51.5, 0.01, hz);
    }
}

#[test]
fn a_throw_into_the_own_goal_or_a_shut_one_only_sends_the_prop_home() {
    for (players, way) in [(&[10.0, 30.0][..], -1.0), (&[50.0], 1.0)] {
        let (mut arena, id) = scene(60, players, PropKind::Orb, players[0] + 1.5 * way);
        pick_up_and_throw(&mut arena, Vec2::X * way);
        arena.play(1.0, &[]);
        assert_eq!((arena.match_state().scores, prop(&arena, id).returns), ([0; 4], 1));
    }
}

#[test]
fn a_held_prop_never_scores_whoever_holds_it_nor_when_it_is_let_go_inside() {
    for (holder, x, way) in [(0, 54.0, 1.0), (1, 6.0, -1.0)] {
        let mut places = [30.0; 2];
        places[holder] = x;
        let (mut arena, id) = scene(60, &places, PropKind::Crate, x + 1.5 * way);
        let only = |input: Input| [0, 1].map(|player| if player == holder { input } else { run(0.0) });
        arena.step(&only(grab(&arena, holder, Vec2::NEG_Y)));
        arena.play(1.0, &only(Input { aim: Vec2::new(x, -9_000.0), ..run(way) }));
        assert!(
            arena.server.game().map().goals().iter().any(|it| it.contains(prop(&arena, id).motion.position))
        );
        arena.step(&only(grab(&arena, holder, Vec2::NEG_Y)));
        arena.play(1.0, &[]);
        assert_eq!((arena.match_state().scores, prop(&arena, id).returns), ([0; 4], 1));
    }
}

#[test]
fn players_spread_over_as_many_sides_as_are_asked_for_and_the_score_limit_ends_the_match() {
    let court = |sides| {
        Cinderkeep::on_built_in("court")
            .unwrap()
            .with_rules(MatchRules { sides, ..MatchRules::standard(Mode::Goals) })
    };
    let teams = |sides| {
        let arena = Arena::new(court(sides), 60, 5, 1);
        [0, 1, 2, 3, 4].map(|player| arena.session(player).team.index().unwrap())
    };
    assert_eq!(
        [teams(None), teams(Some(3)), teams(Some(2))],
        [[0, 1, 2, 3, 0], [0, 1, 2, 0, 1], [0, 1, 0, 1, 0]]
    );

    let game = goals_on(&goals_map("", false)).with_rules(MatchRules {
        mode: Mode::Goals,
        score_limit: Some(1),
        ..MatchRules::default()
    });
    let mut arena = Arena::on_floor(game, 60, &[50.0, 30.0]);
    add(&mut arena, PropKind::Orb, 51.5);
    pick_up_and_throw(&mut arena, Vec2::X);
    arena.play_until(&[], |arena| arena.match_state().phase == Phase::Result);
}

#[test]
fn a_misnamed_or_misplaced_prop_or_goal_is_explained() {
    for (object, advice) in [
        (r#"type="prop" name="barrel" x="320" y="640"><point/>"#, "write one of: crate, orb"),
        (r#"type="prop" name="crate" x="488" y="640"><point/>"#, "is in a wall"),
        (r#"type="prop" name="orb" x="24" y="640"><point/>"#, "is in a goal"),
        (r#"type="goal" name="pink" x="0" y="0" width="48" height="48">"#, "red, blue, green, gold"),
        (r#"type="goal" name="gold" x="64" y="64"><point/>"#, "a rectangle of at least 2 tiles"),
    ] {
        let problem =
            Map::from_tmx("pitch", &goals_map(&format!(r#"<object id="9" {object}</object>"#), true))
                .unwrap_err();
        assert!(problem.to_string().contains(advice), "{problem}");
    }
}

#[test]
fn throwing_a_prop_underfoot_and_taking_it_again_is_no_way_to_fly() {
    for (way, wait) in [Vec2::NEG_Y, Vec2::Y].into_iter().flat_map(|way| [1, 2, 4].map(|wait| (way, wait))) {
        let (mut arena, _) = scene(60, &[20.0], PropKind::Crate, 21.5);
        arena.step(&[grab(&arena, 0, Vec2::Y)]);
        for _ in 0..10 {
            arena.step(&[Input { jump: PRESS, ..aiming(&arena, 0, Vec2::Y) }]);
            arena.play(0.3, &[Input { jump: HOLD, ..aiming(&arena, 0, Vec2::Y) }]);
            assert!(FLOOR - arena.feet(0).y < 9.0, "toward {way}, after {wait}");
            arena.step(&[grab(&arena, 0, way)]);
            (1..wait).for_each(|_| arena.step(&[aiming(&arena, 0, Vec2::Y)]));
            arena.step(&[grab(&arena, 0, Vec2::Y)]);
        }
    }
}

#[test]
fn a_throw_cannot_be_taken_while_it_is_still_far_off_but_can_just_after_it_has_passed() {
    for (flown_s, is_caught) in [(0.05, false), (0.65, true)] {
        let (mut arena, id) = scene(60, &[10.0, 22.0], PropKind::Orb, 11.5);
        pick_up_and_throw(&mut arena, Vec2::new(1.0, -0.7));
        arena.play(flown_s, &[]);
        let reach = Reach { prop: id, sequence: prop(&arena, id).custody.sequence() };
        arena.step(&[run(0.0), Input { grab: TAP, reach_for: Some(reach), ..run(0.0) }]);
        assert_eq!(prop(&arena, id).custody.holder().is_some(), is_caught, "after {flown_s} s");
    }
}

#[test]
fn every_prop_that_a_throw_knocks_along_a_row_into_a_goal_scores_in_either_order() {
    for (hz, step) in RATES_HZ.into_iter().flat_map(|hz| [(hz, 0.875), (hz, -0.875)]) {
        let (mut arena, _) = scene(hz, &[48.0, 30.0], PropKind::Crate, 49.5);
        [-1.0, 0.0, 1.0]
            .into_iter()
            .for_each(|place| _ = add(&mut arena, PropKind::Orb, 52.875 + place * step));
        pick_up_and_throw(&mut arena, Vec2::X);
        arena.play(4.0, &[]);
        let entered: i32 = arena.server.world().iter::<Prop>().map(|(_, it)| i32::from(it.returns)).sum();
        assert!(
            entered >= 2 && arena.match_state().scores[0] == entered,
            "{:?} of {entered} at {hz} Hz",
            arena.match_state().scores
        );
    }
}
