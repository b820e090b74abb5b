//! Jump pads.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::jump_pad::HEIGHT_TILES;

#[test]
fn a_jump_pad_throws_whoever_runs_or_falls_onto_it_to_its_height_with_the_air_jump_left() {
    let game = room_holding(|_, _| ' ', &[("jump_pad", "", Vec2::new(30.5, FLOOR - 0.25))]);
    for (hz, start, way) in
        RATES_HZ.into_iter().flat_map(|hz| [(hz, (25.0, FLOOR), 1.0), (hz, (30.5, 5.0), 0.0)])
    {
        let mut arena = Arena::with_players_at(game.clone(), hz, &[start]);
        arena.play_until(&[run(way)], |it| it.character(0).velocity.y < 0.0);
        arena.play_until(&[run(way)], |it| it.character(0).velocity.y >= 0.0);
        assert_near(FLOOR - arena.feet(0).y, HEIGHT_TILES, 0.1, hz);
        assert_eq!(arena.character(0).air_jumps, 1);
    }
}
