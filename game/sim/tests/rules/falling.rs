//! What leaves an open map.

use crate::arena::*;
use cinderkeep_engine::{Ray, Vec2};
use cinderkeep_sim::{Cause, Cinderkeep, Firebomb, Map, Prop, PropKind, WeaponKind};

const LEDGE: f32 = 30.0;

/// A floor under the left half, and nothing else.
fn cliff() -> Cinderkeep {
    let text = tmx(|x, y| if x < 30 && y == LEDGE as i32 { '#' } else { ' ' });
    Cinderkeep::on(Map::from_tmx("cliff", &text.replace("edges", "unused")).unwrap())
}

#[test]
fn running_off_either_side_kills_once_and_the_player_comes_back() {
    for (hz, (x, way)) in RATES_HZ.into_iter().flat_map(|hz| [(hz, (28.0, 1.0)), (hz, (2.0, -1.0))]) {
        let mut arena = Arena::with_players_at(cliff(), hz, &[(x, LEDGE)]);
        arena.play_until(&[run(way)], |arena| arena.alive(0).is_none());
        arena.play_until(&[], |arena| arena.alive(0).is_some());
        let [kill] = arena.events.kills[..] else { panic!("{:?}", arena.events.kills) };
        assert_eq!((kill.cause, kill.killer, arena.session(0).deaths), (Cause::Fall, None, 1));
        assert!(kill.position.y > FLOOR);
    }
}

#[test]
fn a_fall_counts_for_the_enemy_who_has_just_hit() {
    let mut arena = Arena::with_players_at(cliff(), 60, &[(20.0, LEDGE), (28.0, LEDGE)]);
    let aim = arena.character(1).position;
    arena.play_until(&[fire(PRESS, aim)], |arena| !arena.events.hits.is_empty());
    arena.play_until(&[run(0.0), run(1.0)], |arena| arena.alive(1).is_none());
    assert_eq!((arena.events.kills[0].cause, arena.events.kills[0].killer), (Cause::Fall, Some(arena.id(0))));
}

#[test]
fn a_fall_ends_even_where_nothing_does_harm() {
    let mut arena = Arena::with_players_at(cliff().harmless(), 60, &[(28.0, LEDGE)]);
    arena.play_until(&[run(1.0)], |arena| arena.alive(0).is_none());
    assert_eq!(arena.events.kills.len(), 1);
}

#[test]
fn a_prop_that_falls_out_comes_back_and_a_firebomb_bursts() {
    let (mut arena, home) = (Arena::with_players_at(cliff(), 60, &[(28.0, LEDGE)]), Vec2::new(45.0, 20.0));
    arena.server.edit(|context| _ = context.spawn(Prop::new(PropKind::Crate, home)));
    let prop = |arena: &Arena| *arena.server.world().iter::<Prop>().next().unwrap().1;
    arena.play_until(&[], |arena| prop(arena).returns == 1);
    assert!(prop(&arena).motion.position.distance(home) < 0.5);

    arena.change(0, |character| character.weapon.give(WeaponKind::Firebomb));
    arena.place(0, 45.0, FLOOR - 2.0);
    arena.play_until(&[fire(PRESS, Vec2::new(50.0, 45.0))], |arena| {
        arena.server.world().iter::<Firebomb>().count() > 0
    });
    arena.play_until(&[], |arena| arena.server.world().iter::<Firebomb>().count() == 0);
    assert!(arena.events.blasts[0].position.y > FLOOR);
}

#[test]
fn nobody_fires_from_below_the_map() {
    let shots_from = |feet_y| {
        let mut arena = Arena::with_players_at(cliff(), 60, &[(45.0, feet_y)]);
        arena.step(&[fire(TAP, Vec2::ZERO)]);
        assert!(arena.alive(0).is_some());
        arena.events.shots.len()
    };
    assert_eq!([FLOOR - 0.25, FLOOR + 0.25].map(shots_from), [1, 0]);
}

#[test]
fn an_endless_ray_leaves_an_open_map_and_one_from_outside_enters() {
    let game = cliff();
    assert_eq!(game.map().raycast(Ray::new(Vec2::splat(5.0), Vec2::NEG_Y, f32::INFINITY)), None);
    assert_eq!(game.map().raycast(Ray::new(Vec2::new(5.5, -10.0), Vec2::Y, f32::INFINITY)), Some(40.0));
}
