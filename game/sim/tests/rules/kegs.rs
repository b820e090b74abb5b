//! Powder kegs.

use crate::arena::*;
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::tuning::props::keg::{FUSE_S, RETURN_S};
use cinderkeep_sim::{Cause, Prop};

fn kegs_at(xs: &[f32], hz: u32, players: &[f32]) -> Arena {
    let kegs = Vec::from_iter(xs.iter().map(|x| ("prop", "keg", vec2(*x, FLOOR))));
    let mut arena = Arena::on_floor(room_holding(|_, _| ' ', &kegs), hz, players);
    arena.play(1.0, &[]);
    arena.step(&[fire(TAP, vec2(xs[0], FLOOR - 0.5))]);
    arena
}

#[test]
fn a_shot_sets_off_a_row_of_kegs_one_by_one_and_the_shooter_gets_the_kill() {
    for hz in RATES_HZ {
        let mut arena = kegs_at(&[20.0, 23.0, 50.0], hz, &[10.0, 28.0]);
        arena.change(1, |it| it.health = 20);
        for count in [1, 2] {
            assert_near(arena.play_until(&[], |it| it.events.keg_blasts.len() == count), FUSE_S, 0.01, hz);
        }
        arena.play(2.0, &[]);
        assert_eq!(arena.first_kill(), (Some(arena.id(0)), Cause::Keg));
        assert_eq!((arena.server.world().iter::<Prop>().count(), arena.character(0).health), (1, 100));
    }
}

#[test]
fn a_keg_comes_back_unlit_where_it_began() {
    let mut arena = kegs_at(&[20.0], 20, &[10.0]);
    arena.play(RETURN_S, &[]);
    assert_eq!(arena.server.world().iter::<Prop>().count(), 0);
    arena.play(2.0, &[]);
    let kegs =
        Vec::from_iter(arena.server.world().iter::<Prop>().map(|(_, it)| (it.motion.position.x, it.fuse)));
    assert_eq!((kegs, arena.events.keg_blasts.len()), (vec![(20.0, None)], 1));
}
