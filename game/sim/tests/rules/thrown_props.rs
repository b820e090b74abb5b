//! What a thrown prop does to a character.

use crate::arena::*;
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::{Cause, Input, Reach};

/// The cause and the damage of each hit on a player at `x`, when one at 20 throws a prop to the right.
fn hits_of_a_throw(kind: &str, x: f32, hz: u32) -> Vec<(Cause, u8)> {
    let game = room_holding(|_, _| ' ', &[("prop", kind, vec2(21.5, FLOOR))]);
    let (mut arena, aim) = (Arena::on_floor(game.clone(), hz, &[20.0, x]), vec2(27.0, FLOOR - 2.0));
    let (reach_for, aims) = (
        Reach::nearest(game.map(), arena.server.world(), arena.character(0)),
        Input { aim, ..Input::default() },
    );
    for wait_s in [0.5, 4.0] {
        arena.step(&[Input { grab: TAP, reach_for, ..aims }]);
        arena.play(wait_s, &[aims]);
    }
    arena.events.hits.iter().filter(|it| it.victim == arena.id(1)).map(|it| (it.cause, it.damage)).collect()
}

#[test]
fn a_thrown_prop_hurts_once_by_its_mass_and_a_keg_then_explodes() {
    for hz in RATES_HZ {
        assert_eq!(hits_of_a_throw("crate", 27.0, hz), [(Cause::ThrownProp, 30)]);
        assert_eq!(hits_of_a_throw("orb", 27.0, hz), [(Cause::ThrownProp, 18)]);
        let hits = hits_of_a_throw("keg", 27.0, hz);
        assert!(matches!(hits[..], [(Cause::ThrownProp, 24), (Cause::Keg, 70..)]), "{hits:?} at {hz} Hz");
    }
}

#[test]
fn one_that_only_rolls_into_somebody_does_not() {
    assert_eq!(hits_of_a_throw("orb", 45.0, 60), []);
}
