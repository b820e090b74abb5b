//! Firing, heat and hits.

use crate::arena::*;
use cinderkeep_engine::Vec2;

const SKY: Vec2 = Vec2::new(30.0, 0.0);

fn alone(hz: u32) -> Arena {
    Arena::on_floor(empty_room(), hz, &[30.0])
}

fn tap_at_second_player(arena: &mut Arena) {
    arena.step(&[fire(TAP, arena.character(1).position)]);
}

#[test]
fn the_rifle_fires_ten_shots_a_second_and_overheats_on_the_twentieth_at_every_rate() {
    for hz in 20..=128 {
        let mut arena = alone(hz);
        arena.play(1.0, &[fire(HOLD, SKY)]);
        assert_eq!(arena.events.shots.len(), 10, "at {hz} Hz");
        arena.play(1.5, &[fire(HOLD, SKY)]);
        assert_eq!(
            (arena.events.shots.len(), arena.character(0).weapon.overheated),
            (20, true),
            "at {hz} Hz"
        );
    }
}

#[test]
fn an_overheated_rifle_is_locked_until_cold() {
    for hz in RATES_HZ {
        let mut arena = alone(hz);
        arena.play_until(&[fire(HOLD, SKY)], |arena| arena.character(0).weapon.overheated);
        let locked_s = arena.play_until(&[fire(PRESS, SKY)], |arena| arena.events.shots.len() > 20);
        assert_near(locked_s, 1.7, 0.06, hz);
        assert_near(arena.character(0).weapon.heat, 0.05, 0.001, hz);
    }
}

#[test]
fn a_press_while_overheated_does_not_fire_later() {
    let mut arena = alone(60);
    arena.play_until(&[fire(HOLD, SKY)], |arena| arena.character(0).weapon.overheated);
    arena.step(&[fire(TAP, SKY)]);
    arena.play(3.0, &[]);
    assert_eq!(arena.events.shots.len(), 20);
}

#[test]
fn cooling_starts_after_a_pause() {
    for hz in RATES_HZ {
        let mut arena = alone(hz);
        arena.play_until(&[fire(HOLD, SKY)], |arena| arena.events.shots.len() == 5);
        let heat = arena.character(0).weapon.heat;
        assert_near(arena.play_until(&[], |arena| arena.character(0).weapon.heat < heat), 0.3, 0.01, hz);
    }
}

#[test]
fn a_tap_fires_one_shot_and_a_tap_during_the_cooldown_fires_when_it_ends() {
    for hz in RATES_HZ {
        let mut arena = alone(hz);
        arena.step(&[fire(TAP, SKY)]);
        arena.step(&[fire(TAP, SKY)]);
        assert_eq!(arena.events.shots.len(), 1);
        arena.play(1.0, &[]);
        assert_eq!(arena.events.shots.len(), 2);
    }
}

#[test]
fn a_wall_of_one_tile_stops_a_shot_from_a_player_pressed_against_it() {
    let wall = room(|x, _| if x == 10 { '#' } else { ' ' });
    let mut arena = Arena::on_floor(wall, 60, &[10.0 - HALF.x, 11.0 + HALF.x]);
    tap_at_second_player(&mut arena);
    assert_eq!((arena.events.shots[0].end.x, arena.events.shots[0].target), (10.0, None));
    assert_eq!(arena.character(1).health, 100);
}

#[test]
fn a_shot_at_point_blank_hits_the_target_and_not_the_shooter() {
    for gap in [0.0, 0.1, 0.4, 0.75] {
        let mut arena = Arena::on_floor(empty_room(), 60, &[10.0, 10.0 + gap]);
        arena.step(&[fire(TAP, Vec2::new(20.0, FLOOR - 1.0))]);
        assert_eq!((arena.character(0).health, arena.character(1).health), (100, 92));
    }
}

#[test]
fn a_shot_passes_platforms_and_stops_at_the_first_character() {
    let platforms = room(|_, y| if y % 4 == 0 { '=' } else { ' ' });
    let mut arena = Arena::with_players_at(platforms, 60, &[(10.0, FLOOR), (10.0, 32.0), (10.0, 36.0)]);
    tap_at_second_player(&mut arena);
    assert_eq!((arena.character(1).health, arena.character(2).health), (100, 92));
    assert_near(arena.events.hits[0].point.y, 36.0, 0.01, 60);
}

#[test]
fn in_a_harmless_match_shots_hit_from_the_first_tick_and_do_no_damage() {
    let mut arena = Arena::new(empty_room().harmless(), 60, 2, 1);
    tap_at_second_player(&mut arena);
    assert_eq!((arena.events.hits.len(), arena.character(1).health), (1, 100));
}

#[test]
fn a_shot_ends_at_the_edge_of_the_range_box() {
    for (way, end) in [((1.0, 0.0), (17.0, 0.0)), ((0.0, -1.0), (0.0, -8.5)), ((-2.0, -1.0), (-17.0, -8.5))] {
        let mut arena = alone(60);
        let muzzle = arena.character(0).muzzle();
        arena.step(&[fire(TAP, muzzle + Vec2::from(way))]);
        assert!(
            (arena.events.shots[0].end - muzzle).abs_diff_eq(end.into(), 0.01),
            "{:?}",
            arena.events.shots
        );
    }
}

#[test]
fn its_first_five_shots_are_exact_and_it_strays_further_as_it_heats() {
    let mut arena = Arena::with_players_at(room(|_, y| if y == 20 { '=' } else { ' ' }), 60, &[(20.0, 20.0)]);
    let aim = arena.character(0).muzzle() + cinderkeep_engine::Vec2::X * 10.0;
    arena.play_until(&[fire(HOLD, aim)], |it| it.character(0).weapon.overheated);
    let strays = Vec::from_iter(
        arena.events.shots.iter().map(|it| (it.end - it.origin).to_angle().to_degrees().abs()),
    );
    let widest = Vec::from_iter(strays.chunks(5).map(|it| it.iter().copied().fold(0.0, f32::max)));
    assert!(
        widest[0] < 0.02 && (0.3..=2.0).contains(&widest[1]) && (3.0..=6.0).contains(&widest[3]),
        "{widest:?}"
    );
}
