//! Armour and the power-up.

use crate::arena::*;
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::tuning::pickup::{FURY_RETURN_S, FURY_S};

/// The first player stands on a pickup, and the second is ten tiles away.
fn standing_on(pickup: &str) -> Arena {
    Arena::on_floor(room_holding(|_, _| ' ', &[("pickup", pickup, vec2(20.0, FLOOR))]), 20, &[20.0, 30.0])
}

#[test]
fn armour_takes_half_of_each_attack_until_it_is_used_up() {
    let mut arena = standing_on("armour");
    let states = [(); 15].map(|()| {
        arena.step(&[run(0.0), fire(TAP, vec2(20.0, FLOOR - 0.75))]);
        arena.play(0.5, &[]);
        (arena.character(0).health, arena.character(0).armour)
    });
    assert_eq!([states[0], states[12], states[14]], [(96, 46), (46, 0), (30, 0)]);
}

#[test]
fn armour_is_no_help_in_lava() {
    let mut arena = Arena::on_floor(room(|_, y| if y == 39 { '^' } else { ' ' }), 20, &[20.0]);
    arena.change(0, |it| it.armour = 50);
    arena.play_until(&[], |it| it.events.hits.len() == 3);
    assert_eq!((arena.character(0).health, arena.character(0).armour), (40, 50));
}

#[test]
fn fury_comes_late_is_announced_and_doubles_damage_for_a_while() {
    let mut arena = standing_on("fury");
    for wait_s in [FURY_RETURN_S - 1.0, 2.0, FURY_S] {
        arena.play(wait_s, &[]);
        arena.step(&[fire(TAP, vec2(30.0, FLOOR - 0.75))]);
    }
    assert_eq!(Vec::from_iter(arena.events.hits.iter().map(|it| it.damage)), [8, 16, 8]);
    assert_eq!(Vec::from_iter(arena.events.furies.iter().map(|it| it.taker)), [None, Some(arena.id(0))]);
}
