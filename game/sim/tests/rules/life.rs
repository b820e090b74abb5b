//! Death, scores, respawn and protection.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{MatchRules, Mode, Team};
use std::collections::BTreeSet;

fn duel(hz: u32) -> Arena {
    Arena::on_floor(empty_room(), hz, &[10.0, 20.0])
}

fn shoot_dead(arena: &mut Arena) {
    arena.play_until(&[fire(HOLD, arena.character(1).position)], |arena| arena.alive(1).is_none());
}

#[test]
fn thirteen_hits_kill_and_score_and_the_victim_is_back_in_two_seconds() {
    for hz in RATES_HZ {
        let mut arena = duel(hz);
        shoot_dead(&mut arena);
        assert_eq!((arena.events.hits.len(), arena.events.kills.len()), (13, 1));
        let kill = arena.events.kills[0];
        assert_eq!((kill.killer, kill.victim), (Some(arena.id(0)), arena.id(1)));
        assert_eq!((arena.session(0).score, arena.session(1).score, arena.session(1).deaths), (1, 0, 1));

        assert_near(arena.play_until(&[], |arena| arena.alive(1).is_some()), 2.0, 0.001, hz);
        assert_eq!((arena.character(1).health, arena.session(1).respawn_at), (100, None));
    }
}

#[test]
fn two_last_shots_at_each_other_in_one_tick_kill_both() {
    let mut arena = duel(60);
    (0..2).for_each(|player| arena.change(player, |character| character.health = 8));
    arena.step(&[fire(TAP, arena.character(1).position), fire(TAP, arena.character(0).position)]);
    assert_eq!((arena.session(0).score, arena.session(1).score), (1, 1));
}

#[test]
fn two_last_shots_at_one_victim_in_one_tick_are_one_kill() {
    let mut arena = Arena::on_floor(empty_room(), 60, &[10.0, 30.0, 20.0]);
    arena.change(2, |character| character.health = 8);
    arena.step(&[fire(TAP, arena.character(2).position); 2]);
    assert_eq!((arena.events.kills.len(), arena.session(2).deaths), (1, 1));
}

#[test]
fn a_player_who_dies_overheated_respawns_with_a_cold_rifle() {
    let mut arena = duel(60);
    let waste = [Default::default(), fire(HOLD, Vec2::ZERO)];
    arena.play_until(&waste, |arena| arena.character(1).weapon.overheated);
    arena.change(1, |character| character.health = 8);
    shoot_dead(&mut arena);
    arena.play_until(&waste, |arena| arena.alive(1).is_some());
    let weapon = arena.character(1).weapon;
    assert_eq!((weapon.heat, weapon.overheated), (0.0, false));
}

#[test]
fn players_who_join_together_get_their_own_names_and_spawn_points() {
    let arena = Arena::new(keep(), 60, 8, 3);
    for (first, second) in (0..8).flat_map(|first| (0..first).map(move |second| (first, second))) {
        assert_ne!(arena.session(first).nickname, arena.session(second).nickname);
        assert!(arena.feet(first).distance(arena.feet(second)) > 5.0);
    }
}

#[test]
fn respawns_are_far_from_enemies_and_not_always_in_one_place() {
    let mut places = Vec::new();
    for seed in 0..20 {
        let mut arena = Arena::new(keep(), 60, 2, seed);
        arena.place(0, 7.5, 37.0);
        arena.place(1, 5.5, 37.0);
        shoot_dead(&mut arena);
        arena.play_until(&[], |arena| arena.alive(1).is_some());
        assert!(arena.feet(1).distance(arena.feet(0)) > 35.0);
        places.push(arena.feet(1));
    }
    assert!(places.iter().any(|place| *place != places[0]));
}

#[test]
fn a_new_character_is_protected_for_a_second_and_a_half() {
    for hz in RATES_HZ {
        let mut arena = Arena::new(empty_room(), hz, 2, 1);
        let safe_s = arena.play_until(&[fire(HOLD, Vec2::ZERO)], |arena| !arena.events.hits.is_empty());
        assert_near(safe_s, 1.55, 0.06, hz);
        assert_eq!(arena.character(1).health, 92);
    }
}

#[test]
fn firing_ends_protection() {
    let mut arena = Arena::new(empty_room(), 60, 3, 1);
    (0..3).for_each(|player| arena.place(player, 10.0 + 10.0 * player as f32, FLOOR));
    arena.step(&[fire(TAP, arena.character(1).position)]);
    assert_eq!(arena.character(1).health, 100);
    arena.step(&[Default::default(), fire(TAP, arena.character(0).position)]);
    assert_eq!(arena.character(0).health, 92);
}

#[test]
fn a_hazard_burns_a_player_to_death_in_a_second_and_costs_a_point() {
    for hz in RATES_HZ {
        let embers = room(|x, y| if (x, y) == (30, 39) { '^' } else { ' ' });
        let mut arena = Arena::on_floor(embers, hz, &[30.5, 29.5]);
        assert_near(arena.play_until(&[], |arena| arena.alive(0).is_none()), 1.0, 0.01, hz);
        assert!(arena.events.hits.iter().all(|hit| hit.attacker.is_none()));
        assert_eq!((arena.events.kills[0].killer, arena.session(0).score), (None, -1));
        assert_eq!(arena.character(1).health, 100);
    }
}

#[test]
fn a_side_spawns_at_its_own_points_or_else_the_common_ones_and_a_deathmatch_uses_all() {
    let points =
        [("red", 10.5), ("Red", 15.5), ("start", 50.5)].map(|(name, x)| ("spawn", name, Vec2::new(x, FLOOR)));
    let used = |mode, side: Team| {
        let game = room_holding(|_, _| ' ', &points).with_rules(MatchRules { mode, ..MatchRules::default() });
        let arenas = (0..20).map(|seed| Arena::new(game.clone(), 60, 8, seed));
        let places =
            arenas.flat_map(|it| (0..8).map(|player| it.character(player).clone()).collect::<Vec<_>>());
        BTreeSet::from_iter(places.filter(|it| it.team == side).map(|it| it.position.x as i32))
    };
    assert_eq!(used(Mode::Teams, Team::Red), [10, 15].into());
    assert_eq!(used(Mode::Teams, Team::Blue), [1, 50].into());
    assert_eq!(used(Mode::Deathmatch, Team::None), [1, 10, 15, 50].into());
}
