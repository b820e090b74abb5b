//! The sword.

use crate::arena::*;
use cinderkeep_engine::{Button, Vec2, glam::vec2};
use cinderkeep_sim::{Cause, Input, WeaponKind};

fn slash(sword: Button, aim: Vec2) -> Input {
    Input { sword, aim, ..Input::default() }
}

const RIGHT: Vec2 = vec2(59.0, FLOOR - 0.875);

#[test]
fn a_slash_hurts_and_throws_every_enemy_in_front_and_nobody_behind_or_beyond() {
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(empty_room(), hz, &[20.0, 21.0, 22.5, 19.0, 22.75]);
        arena.step(&[slash(TAP, RIGHT)]);
        arena.play(2.0, &[]);
        assert_eq!([1, 2, 3, 4].map(|it| arena.character(it).health), [65, 65, 100, 100], "{hz} Hz");
        assert_near(arena.feet(1).x, 26.3, 0.8, hz);
    }
}

#[test]
fn a_wall_stops_it() {
    let mut arena = Arena::on_floor(room(|x, _| if x == 21 { '#' } else { ' ' }), 60, &[20.6, 22.4]);
    arena.step(&[slash(TAP, RIGHT)]);
    assert_eq!(arena.character(1).health, 100);
}

#[test]
fn three_slashes_kill_in_their_own_time_even_while_overheated() {
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(room(|x, _| if x == 22 { '#' } else { ' ' }), hz, &[20.0, 21.5]);
        arena.change(0, |it| (it.weapon.heat, it.weapon.overheated) = (1.0, true));
        assert_near(arena.play_until(&[slash(HOLD, RIGHT)], |it| it.alive(1).is_none()), 1.4, 0.06, hz);
        assert_eq!(arena.first_kill(), (Some(arena.id(0)), Cause::Sword));
    }
}

#[test]
fn two_who_slash_in_one_tick_both_hit() {
    let mut arena = Arena::on_floor(empty_room(), 60, &[20.0, 22.0]);
    (0..2).for_each(|at| arena.change(at, |it| it.health = 1));
    arena.step(&[slash(TAP, RIGHT), slash(TAP, RIGHT.with_x(0.0))]);
    assert_eq!(arena.events.kills.len(), 2);
}

#[test]
fn a_slash_turns_a_firebomb_back_only_if_it_is_in_time_and_faces_the_bomb() {
    let (at_guard, at_thrower) = (vec2(28.0, FLOOR - 2.3), vec2(20.0, FLOOR - 2.3));
    for hz in RATES_HZ {
        for (slash_s, aim, victim) in [(0.5, at_thrower, 0), (0.2, at_thrower, 1), (0.5, RIGHT, 1)] {
            let mut arena = Arena::on_floor(empty_room(), hz, &[20.0, 28.0]);
            arena.change(0, |it| it.weapon.give(WeaponKind::Firebomb));
            for tick in 0..2 * hz {
                let [fires, slashes] =
                    [0.4, slash_s].map(|it| Button { held: false, pressed: tick == arena.rate.ticks(it) });
                arena.step(&[fire(fires, at_guard), slash(slashes, aim)]);
            }
            let hits = Vec::from_iter(arena.events.hits.iter().map(|it| (it.attacker, it.victim, it.damage)));
            assert_eq!(
                hits,
                [(Some(arena.id(1 - victim)), arena.id(victim), 70)],
                "at {slash_s} s and {hz} Hz"
            );
        }
    }
}

#[test]
fn a_heavy_shot_and_a_slash_cannot_land_together() {
    let mut arena = Arena::on_floor(empty_room(), 60, &[20.0, 22.0]);
    arena.change(0, |it| it.weapon.give(WeaponKind::Lance));
    arena.step(&[Input { fire: TAP, ..slash(TAP, RIGHT) }]);
    assert_near(arena.play_until(&[slash(HOLD, RIGHT)], |it| it.alive(1).is_none()), 0.75, 0.02, 60);
}

#[test]
fn a_shot_and_a_slash_in_one_tick_both_hit() {
    let mut arena = Arena::on_floor(empty_room(), 60, &[20.0, 22.0]);
    (0..2).for_each(|at| arena.change(at, |it| it.health = 1));
    arena.step(&[slash(TAP, RIGHT), fire(TAP, RIGHT.with_x(0.0))]);
    assert_eq!(arena.events.kills.len(), 2);
}
