//! Warm-up, limits, the result, and teams.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Input, MatchRules, Mode, Outcome, Phase, Team, WeaponKind};

fn in_a_row(rules: MatchRules, hz: u32, players: usize) -> Arena {
    let places: Vec<_> = (0..players).map(|player| (10.0 + 2.0 * player as f32, FLOOR)).collect();
    Arena::with_players_at(empty_room().with_rules(rules), hz, &places)
}

fn first_kills_second(arena: &mut Arena) {
    arena.play_until(&[], |arena| arena.alive(1).is_some());
    arena.place(1, 12.0, FLOOR);
    arena.change(1, |it| (it.health, it.protected_until) = (8, Default::default()));
    arena.play_until(&[fire(HOLD, arena.character(1).position)], |arena| arena.alive(1).is_none());
}

#[test]
fn a_warm_up_waits_for_a_second_player() {
    let mut arena = in_a_row(MatchRules::standard(Mode::Deathmatch), 20, 1);
    arena.play(60.0, &[]);
    assert_eq!((arena.match_state().phase, arena.match_state().ends_at), (Phase::WarmUp, None));
}

#[test]
fn nothing_gained_in_the_warm_up_counts_or_stays() {
    let mut arena = in_a_row(MatchRules { score_limit: Some(1), ..MatchRules::standard(Mode::Teams) }, 60, 2);
    arena.play(5.0, &[]);
    first_kills_second(&mut arena);
    arena.change(0, |it| it.weapon.give(WeaponKind::Lance));
    assert_near(arena.play_until(&[], |arena| arena.match_state().phase != Phase::WarmUp), 1.0, 0.05, 60);
    assert_eq!((arena.match_state().phase, arena.match_state().score(Team::Red)), (Phase::Playing, 0));
    assert_eq!((arena.session(0).score, arena.session(0).kills, arena.session(1).deaths), (0, 0, 0));
    assert_eq!([0, 1].map(|player| arena.character(player).weapon.kind), [WeaponKind::Rifle; 2]);
}

#[test]
fn the_score_limit_ends_the_match_in_each_mode() {
    for mode in [Mode::Deathmatch, Mode::Teams] {
        let mut arena = in_a_row(MatchRules { mode, score_limit: Some(2), ..MatchRules::default() }, 60, 2);
        first_kills_second(&mut arena);
        assert_eq!(arena.match_state().phase, Phase::Playing);
        first_kills_second(&mut arena);
        let winner =
            if mode == Mode::Teams { Outcome::Team(Team::Red) } else { Outcome::Player(arena.id(0)) };
        assert_eq!((arena.match_state().phase, arena.match_state().outcome), (Phase::Result, Some(winner)));
    }
}

#[test]
fn at_the_time_limit_the_leader_wins_and_level_scores_draw() {
    for (hz, anyone_scores) in [(20, true), (128, false)] {
        let mut arena = in_a_row(MatchRules { time_limit_s: Some(5), ..MatchRules::default() }, hz, 3);
        if anyone_scores {
            first_kills_second(&mut arena);
        }
        arena.play_until(&[], |arena| arena.match_state().phase == Phase::Result);
        assert_eq!(arena.server.tick().0, 5 * hz);
        let outcome = if anyone_scores { Outcome::Player(arena.id(0)) } else { Outcome::Draw };
        assert_eq!(arena.match_state().outcome, Some(outcome));
    }
}

#[test]
fn for_the_fifteen_seconds_of_the_result_nobody_moves_fires_or_is_hurt() {
    let mut arena = in_a_row(MatchRules { score_limit: Some(1), ..MatchRules::default() }, 60, 3);
    arena.change(2, |it| it.weapon.give(WeaponKind::Firebomb));
    arena.step(&[run(0.0), run(0.0), fire(TAP, Vec2::new(14.0, 0.0))]);
    first_kills_second(&mut arena);
    let (shots, unruly) = (arena.events.shots.len(), Input { fire: PRESS, ..run(1.0) });
    assert_near(
        arena.play_until(&[unruly], |arena| arena.match_state().is_over(arena.server.tick())),
        15.0,
        0.001,
        60,
    );
    assert_eq!((arena.events.shots.len(), arena.events.blasts.len()), (shots, 1));
    assert_eq!((arena.feet(0).x, arena.character(2).health), (10.0, 100));
}

#[test]
fn every_weapon_passes_through_friends_and_hurts_the_enemy_behind() {
    for kind in WeaponKind::ALL {
        let mut arena = in_a_row(MatchRules { mode: Mode::Teams, ..MatchRules::default() }, 60, 3);
        assert_eq!([0, 1, 2].map(|player| arena.session(player).team), [Team::Red, Team::Blue, Team::Red]);
        arena.place(1, 15.0, FLOOR);
        arena.change(0, |it| it.weapon.give(kind));
        arena.step(&[fire(TAP, arena.character(1).position)]);
        arena.play(0.5, &[]);
        assert!(arena.character(1).health < 100, "{kind:?}");
        assert_eq!((arena.character(2).health, arena.feet(2).x), (100, 14.0), "{kind:?}");
    }
}

#[test]
fn the_first_eight_players_get_eight_colours() {
    let arena = Arena::new(keep(), 60, 8, 1);
    assert_eq!(
        (0..8).map(|player| arena.session(player).colour).collect::<Vec<_>>(),
        [0, 1, 2, 3, 4, 5, 6, 7]
    );
}

#[test]
fn a_bomb_whose_owner_has_since_joined_the_targets_side_neither_hurts_nor_scores() {
    let mut arena = in_a_row(MatchRules { mode: Mode::Teams, ..MatchRules::default() }, 60, 3);
    arena.place(1, 35.0, FLOOR);
    arena.change(0, |it| it.weapon.give(WeaponKind::Firebomb));
    arena.step(&[fire(TAP, arena.character(0).muzzle() + Vec2::new(1.0, -1.0))]);
    let session = arena.character(0).session;
    arena.server.edit(|context| context.get_mut(session).unwrap().team = Team::Blue);
    arena.play(1.5, &[]);
    assert_eq!((arena.events.blasts.len(), arena.character(1).health), (1, 100));
}
