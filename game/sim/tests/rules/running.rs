//! Running, and collisions with the map.

use crate::arena::*;
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::{Input, Tile};

#[test]
fn a_run_reaches_ten_tiles_a_second_in_a_tenth_of_a_second_and_stops_as_fast() {
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(empty_room(), hz, &[5.0]);
        arena.play(0.05, &[run(1.0)]);
        assert_near(arena.character(0).velocity.x, 5.0, 0.4, hz);
        arena.play_until(&[run(1.0)], |arena| arena.character(0).velocity.x == 10.0);
        assert_near(arena.feet(0).x, 5.5, 0.2, hz);

        let start = arena.feet(0).x;
        arena.play(2.0, &[run(1.0)]);
        assert_near(arena.feet(0).x - start, 20.0, 0.2, hz);
        let stopping = arena.play_until(&[], |arena| arena.character(0).velocity.x == 0.0);
        assert_near(stopping, 0.1, 0.02, hz);
    }
}

#[test]
fn a_fall_can_be_steered() {
    let mut arena = Arena::with_players_at(empty_room(), 60, &[(30.0, 5.0)]);
    arena.play(0.2, &[run(1.0)]);
    assert_eq!(arena.character(0).velocity.x, 10.0);
    arena.play(0.3, &[run(-1.0)]);
    assert_eq!((arena.character(0).velocity.x, arena.character(0).grounded), (-10.0, false));
}

#[test]
fn a_floor_of_many_tiles_has_no_seams_to_catch_on() {
    for hz in RATES_HZ {
        let mixed = room(|x, y| if y == 20 { ['#', '#', '='][x as usize % 3] } else { ' ' });
        let mut arena = Arena::with_players_at(mixed, hz, &[(2.0, 20.0)]);
        arena.play(0.2, &[run(1.0)]);
        while arena.feet(0).x < 58.0 {
            arena.step(&[run(1.0)]);
            let character = arena.character(0);
            assert_eq!((character.velocity, character.grounded), (Vec2::new(10.0, 0.0), true));
        }
    }
}

#[test]
fn pushing_against_a_wall_does_not_slow_a_fall() {
    for hz in RATES_HZ {
        let wall = room(|x, _| if x == 10 { '#' } else { ' ' });
        let mut arena = Arena::with_players_at(wall, hz, &[(10.0 - HALF.x, 5.0), (30.0, 5.0)]);
        while !arena.character(1).grounded {
            arena.step(&[run(1.0)]);
            assert_eq!(arena.feet(0), Vec2::new(10.0 - HALF.x, arena.feet(1).y));
        }
    }
}

#[test]
fn no_speed_tunnels_through_one_tile() {
    let cell = |x, y| match (x, y) {
        (20 | 40, _) | (_, 10) => '#',
        (_, 30) => '=',
        _ => ' ',
    };
    for (velocity, axis, stop) in [
        (Vec2::X, 0, 40.0 - HALF.x),
        (Vec2::NEG_X, 0, 21.0 + HALF.x),
        (Vec2::Y, 1, 30.0 - HALF.y),
        (Vec2::NEG_Y, 1, 11.0 + HALF.y),
    ] {
        let mut arena = Arena::with_players_at(room(cell), 20, &[(30.0, 20.0)]);
        arena.change(0, |character| character.velocity = velocity * 500.0);
        arena.step(&[]);
        assert_eq!(arena.character(0).position[axis], stop);
    }
}

#[test]
fn random_play_never_ends_a_tick_inside_a_wall() {
    for hz in RATES_HZ {
        let (mut arena, mut random) = (Arena::new(keep().harmless(), hz, 1, 2), Random::new(hz.into()));
        let mut input = Input::default();
        for _ in 0..arena.rate.ticks(120.0) {
            if random.chance(2.0 * arena.rate.dt()) {
                input = run(random.range(-2.0..2.0));
            }
            input.jump = input.jump.then(input.jump.held != random.chance(4.0 * arena.rate.dt()));
            input.drop = input.drop.then(random.chance(arena.rate.dt()));
            arena.step(&[input]);
            for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
                let cell = (arena.character(0).position + corner * (HALF - 0.001)).floor().as_ivec2();
                assert_ne!(arena.server.game().map().tile(cell.x, cell.y), Tile::Solid);
            }
        }
    }
}

#[test]
fn a_platform_is_jumped_through_from_below_stood_on_and_dropped_through_with_a_tap() {
    for hz in RATES_HZ {
        let platforms = room(|_, y| if y == 37 || y == 39 { '=' } else { ' ' });
        let mut arena = Arena::on_floor(platforms, hz, &[30.0]);
        arena.step(&[jump(PRESS)]);
        arena.play(1.5, &[jump(HOLD)]);
        assert_eq!(arena.feet(0).y, 37.0);

        for below in [39.0, FLOOR, FLOOR] {
            arena.step(&[Input { drop: TAP, ..Input::default() }]);
            arena.play(1.0, &[]);
            assert_eq!((arena.feet(0).y, arena.character(0).grounded), (below, true), "at {hz} Hz");
        }
    }
}
