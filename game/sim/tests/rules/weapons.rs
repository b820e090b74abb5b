//! Switching weapons, their shared heat, the scattergun and the lance.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cause, Input, WeaponKind, WeaponKind::*};

const SKY: Vec2 = Vec2::new(30.0, 0.0);

fn in_a_row(kind: WeaponKind, hz: u32, xs: &[f32]) -> Arena {
    let mut arena = Arena::on_floor(room(|x, _| if x == 40 { '#' } else { ' ' }), hz, xs);
    arena.change(0, |it| it.weapon.give(kind));
    arena
}

fn fire_east(arena: &mut Arena) {
    arena.step(&[fire(TAP, arena.character(0).muzzle() + Vec2::X)]);
}

fn select(kind: WeaponKind) -> Input {
    Input { select: WeaponKind::ALL.map(|it| if it == kind { TAP } else { Default::default() }), ..run(0.0) }
}

#[test]
fn every_weapon_overheats_after_its_own_number_of_shots_at_its_own_rate() {
    for (kind, shots, seconds) in
        [(Rifle, 20, 1.9), (Scattergun, 5, 2.0), (Lance, 3, 1.8), (Firebomb, 4, 1.95)]
    {
        for hz in RATES_HZ {
            let mut arena = in_a_row(kind, hz, &[10.0]);
            let took = arena.play_until(&[fire(HOLD, SKY)], |arena| arena.character(0).weapon.overheated);
            assert_eq!(arena.events.shots.len(), shots, "{kind:?} at {hz} Hz");
            assert_near(took, seconds, 1.01 / hz as f32, hz);
        }
    }
}

#[test]
fn switching_escapes_neither_a_cooldown_nor_an_overheat() {
    let mut arena = in_a_row(Lance, 60, &[10.0]);
    arena.step(&[fire(TAP, SKY)]);
    arena.step(&[select(Rifle)]);
    assert_near(arena.play_until(&[fire(HOLD, SKY)], |arena| arena.events.shots.len() == 2), 0.9, 0.02, 60);
    arena.play_until(&[fire(HOLD, SKY)], |arena| arena.character(0).weapon.overheated);
    let shots = arena.events.shots.len();
    assert_eq!(shots, 1 + 14, "the lance's heat counts for the rifle");
    arena.step(&[select(Lance)]);
    arena.play(1.5, &[fire(HOLD, SKY)]);
    assert_eq!(arena.events.shots.len(), shots);
}

#[test]
fn keys_and_the_wheel_draw_only_what_is_carried() {
    let mut arena = in_a_row(Lance, 60, &[10.0]);
    arena.change(0, |it| it.weapon.give(Firebomb));
    let (next, previous) =
        (Input { next_weapon: TAP, ..run(0.0) }, Input { previous_weapon: TAP, ..run(0.0) });
    for (input, drawn) in [
        (select(Scattergun), Firebomb),
        (next, Rifle),
        (next, Lance),
        (previous, Rifle),
        (previous, Firebomb),
        (Input { previous_weapon: TAP, ..next }, Firebomb),
        (select(Lance), Lance),
    ] {
        arena.step(&[input]);
        assert_eq!(arena.character(0).weapon.kind, drawn);
    }
}

#[test]
fn a_click_just_before_a_slow_weapon_is_ready_fires_it_and_an_early_one_does_not() {
    for (wait_s, shots) in [(0.1, 1), (0.7, 2)] {
        let mut arena = in_a_row(Lance, 60, &[10.0]);
        for pause_s in [wait_s, 2.0] {
            arena.step(&[fire(TAP, SKY)]);
            arena.play(pause_s, &[]);
        }
        assert_eq!(arena.events.shots.len(), shots);
    }
}

#[test]
fn the_scattergun_lands_one_hit_that_weakens_with_distance() {
    let damage = |distance: f32| {
        let mut arena = in_a_row(Scattergun, 60, &[10.0, 10.0 + distance]);
        fire_east(&mut arena);
        arena.events.hits.iter().map(|hit| (hit.cause, hit.damage)).collect::<Vec<_>>()
    };
    let hit = |damage| vec![(Cause::Weapon(Scattergun), damage)];
    assert_eq!([0.0, 3.0, 12.0, 15.0].map(damage), [hit(63), hit(63), hit(27), vec![]]);
}

#[test]
fn the_lance_goes_through_everyone_in_line_and_stops_at_a_wall() {
    let mut arena = in_a_row(Lance, 60, &[25.0, 27.0, 33.0, 39.0, 41.5]);
    fire_east(&mut arena);
    assert_eq!([1, 2, 3, 4].map(|player| arena.character(player).health), [30, 30, 30, 100]);
    assert_eq!(arena.events.shots[0].end.x, 40.0);
}

#[test]
fn no_weapon_fired_against_a_one_tile_wall_hurts_whoever_is_behind_it() {
    for kind in WeaponKind::ALL {
        let mut arena = in_a_row(kind, 60, &[40.0 - HALF.x, 41.0 + HALF.x]);
        fire_east(&mut arena);
        arena.play(0.5, &[]);
        assert_eq!((arena.events.shots.len(), arena.character(1).health), (1, 100), "{kind:?}");
    }
}

#[test]
fn every_weapon_hits_at_point_blank() {
    for kind in WeaponKind::ALL {
        let mut arena = in_a_row(kind, 60, &[10.0, 10.125]);
        fire_east(&mut arena);
        assert!(arena.character(1).health < 100, "{kind:?}");
    }
}

#[test]
fn tracers_end_where_each_ray_did() {
    let tracers = |kind, xs: &[f32]| {
        let mut arena = in_a_row(kind, 60, xs);
        fire_east(&mut arena);
        let lines = arena.events.shots[0].tracers(arena.server.game().map(), arena.server.world());
        lines.map(|it| (it.end.x.round(), it.met_wall)).collect::<Vec<_>>()
    };
    assert_eq!(tracers(Rifle, &[30.0, 33.0]), [(33.0, false)]);
    assert_eq!(tracers(Rifle, &[30.0]), [(40.0, true)]);
    assert_eq!(tracers(Lance, &[30.0, 33.0]), [(40.0, true)]);
    assert_eq!(tracers(Scattergun, &[30.0, 33.0]), [(33.0, false); 7]);
    assert_eq!(tracers(Scattergun, &[38.0]), [(40.0, true); 7]);
    assert_eq!(tracers(Scattergun, &[10.0])[3], (24.0, false));
    assert_eq!(tracers(Firebomb, &[10.0]), []);
}
