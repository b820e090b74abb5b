//! Running and jumping on ramps and half blocks.

use crate::arena::*;
use crate::test_maps::{SHAPES, drawn};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::movement::{GRAVITY_TILES_PER_S2, RUN_TILES_PER_S};
use cinderkeep_sim::{Cinderkeep, Input, Tile, TileShape};

fn on_floor(rows: &[&str]) -> Cinderkeep {
    room(drawn(rows, 20, FLOOR as i32 - 1))
}

#[test]
fn the_test_maps_symbols_are_every_shape_in_every_flip() {
    let game = room(drawn(&[SHAPES], 20, 20));
    assert_eq!(Vec::from_iter((20..44).map(|x| game.map().tile(x, 20))), TileShape::ALL.map(Tile::Partial));
}

#[test]
fn a_character_runs_over_every_hill_either_way_without_leaving_the_ground_or_slowing() {
    // A steep ramp takes two tiles of running for each one across, and each hill says how many that adds.
    let hills: [(&[&str], f32); 6] = [
        (&[r"  /###\  ", r" /#####\ ", r"/#######\"], 0.0),
        (&[r" /\ ", r"/##\"], 0.0),
        (&["  aA##Bb  ", "aA######Bb"], 0.0),
        (&[" e##f ", " E##F ", "e####f", "E####F"], 4.0),
        (&["   _#_   ", " _#####_ "], 0.0),
        (&[r"      /#Bb    ", r"aA#\ /####Bb_ "], 0.0),
    ];
    for ((rows, extra_tiles), hz) in hills.into_iter().flat_map(|hill| RATES_HZ.map(|hz| (hill, hz))) {
        for (start, way) in [(15.0, 1.0), (40.0, -1.0)] {
            let mut arena = Arena::on_floor(on_floor(rows), hz, &[start]);
            let mut highest = FLOOR;
            for _ in 0..hz * 3 {
                arena.step(&[run(way)]);
                highest = highest.min(arena.feet(0).y);
                assert!(arena.character(0).grounded, "{rows:?} at {hz} Hz: in the air at {}", arena.feet(0));
            }
            let mut level = Arena::on_floor(empty_room(), hz, &[start]);
            level.play(3.0, &[run(way)]);
            assert_near(arena.feet(0).x + way * extra_tiles, level.feet(0).x, 0.25, hz);
            assert_eq!((highest, arena.feet(0).y), (FLOOR - rows.len() as f32, FLOOR), "{rows:?} at {hz} Hz");
        }
    }
}

#[test]
fn a_ramp_that_ends_in_the_air_throws_a_runner_along_its_slope() {
    let ramps: [(&[&str], Vec2); 3] = [
        (&[" /", "/#"], Vec2::new(1.0, -1.0)),
        (&["  aA", "aA##"], Vec2::new(1.0, -0.5)),
        (&["e", "E"], Vec2::new(0.5, -1.0)),
    ];
    for ((rows, direction), hz) in ramps.into_iter().flat_map(|ramp| RATES_HZ.map(|hz| (ramp, hz))) {
        let mut arena = Arena::on_floor(on_floor(rows), hz, &[15.0]);
        arena.play_until(&[run(1.0)], |it| !it.character(0).grounded);
        assert_eq!(arena.character(0).velocity, direction * RUN_TILES_PER_S, "{rows:?} at {hz} Hz");
        arena.play_until(&[run(1.0)], |it| it.character(0).velocity.y >= 0.0);
        let rise = (direction.y * RUN_TILES_PER_S).powi(2) / (2.0 * GRAVITY_TILES_PER_S2);
        assert_near(FLOOR - 2.0 - arena.feet(0).y, rise + 0.2, 0.3, hz);
    }
}

#[test]
fn a_body_that_is_faster_than_a_run_flies_over_the_top_of_a_hill() {
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(on_floor(&["/##########"]), hz, &[19.5]);
        arena.change(0, |it| it.velocity.x = 30.0);
        arena.play_until(&[run(1.0)], |it| it.feet(0).y < FLOOR - 4.0);
    }
}

#[test]
fn a_character_that_lands_on_a_ramp_stays_there_and_can_jump_off() {
    let ramps: [&[&str]; 3] = [&[" /", "/#"], &["aA"], &[" e", " E", "e#", "E#"]];
    for (rows, hz) in ramps.into_iter().flat_map(|ramp| RATES_HZ.map(|hz| (ramp, hz))) {
        let mut arena = Arena::with_players_at(on_floor(rows), hz, &[(20.75, 30.0)]);
        arena.play_until(&[], |it| it.character(0).grounded);
        let landing = arena.feet(0);
        arena.play(1.0, &[]);
        assert_eq!((arena.feet(0), landing.x), (landing, 20.75), "{rows:?} at {hz} Hz");
        arena.step(&[jump(PRESS)]);
        arena.play_until(&[jump(HOLD)], |it| it.feet(0).y < landing.y - 3.4);
    }
}

#[test]
fn a_jump_into_a_sloping_ceiling_glances_along_it() {
    let overhang = drawn(&["###9", "##9", "#9", "9"], 20, FLOOR as i32 - 3);
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(room(&overhang), hz, &[20.75]);
        arena.step(&[jump(PRESS)]);
        arena.play_until(&[jump(HOLD)], |it| it.character(0).velocity.y >= 0.0);
        assert!(arena.feet(0).x > 21.0 && arena.feet(0).y < FLOOR - 1.0, "{} at {hz} Hz", arena.feet(0));
    }
}

#[test]
fn a_platform_over_a_ramp_carries_a_runner_who_does_not_drop_through_it() {
    for (hz, drop, feet_y) in
        RATES_HZ.into_iter().flat_map(|hz| [(hz, Default::default(), FLOOR - 2.0), (hz, HOLD, FLOOR)])
    {
        let mut arena = Arena::on_floor(on_floor(&[r" /#======", r"/###\"]), hz, &[15.0]);
        arena.play_until(&[Input { drop, ..run(1.0) }], |it| it.feet(0).x > 28.0);
        assert_eq!(arena.feet(0).y, feet_y, "at {hz} Hz");
    }
}
