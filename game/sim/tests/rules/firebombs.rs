//! The firebomb's arc, splash and knockback.

use crate::arena::*;
use cinderkeep_engine::{Angle, PlayerId, Random, Tick, Vec2};
use cinderkeep_sim::tuning::movement::{AIR_JUMP_TILES, JUMP_TILES};
use cinderkeep_sim::tuning::weapons::RANGE_BOX_TILES;
use cinderkeep_sim::{Cause, Cinderkeep, Firebomb, Input, Map, Team, Tile, WeaponKind};

fn armed(game: Cinderkeep, hz: u32, xs: &[f32]) -> Arena {
    let mut arena = Arena::on_floor(game, hz, xs);
    arena.change(0, |it| it.weapon.give(WeaponKind::Firebomb));
    arena
}

/// Fires toward `way` from the muzzle, and returns where the bomb bursts.
fn lob(arena: &mut Arena, way: Vec2) -> Vec2 {
    arena.step(&[fire(TAP, arena.character(0).muzzle() + way)]);
    arena.play_until(&[], |arena| !arena.events.blasts.is_empty());
    arena.events.blasts[0].position
}

#[test]
fn a_bomb_lands_where_its_parabola_does_at_every_tick_rate() {
    for hz in RATES_HZ {
        let landing = lob(&mut armed(empty_room(), hz, &[10.0]), Vec2::new(1.0, -3.0));
        // 8.54 tiles/s across and 25.61 up, over the top of the range box, and 0.875 tiles further down.
        assert_near(landing.x, 10.0 + 14.87, 0.06, hz);
        assert_near(landing.y, FLOOR - 0.05, 0.04, hz);
    }
}

#[test]
fn a_bomb_bursts_in_the_air_at_a_side_or_the_bottom_of_the_range_box() {
    for hz in RATES_HZ {
        let burst = lob(&mut armed(empty_room(), hz, &[10.0]), Vec2::new(1.0, -1.0));
        assert_near(burst.x, 10.0 + RANGE_BOX_TILES.x, 0.03, hz);
        let mut arena = armed(empty_room(), hz, &[10.0]);
        arena.place(0, 10.0, 10.0);
        let burst = lob(&mut arena, Vec2::Y);
        assert_near(burst.y, arena.events.shots[0].origin.y + RANGE_BOX_TILES.y, 0.05, hz);
    }
}

#[test]
fn no_bomb_passes_through_a_wall_or_bursts_inside_one() {
    let (map, mut random) = (Map::built_in("keep").unwrap(), Random::new(5));
    for _ in 0..3_000 {
        let origin = map.spawns()[random.below(map.spawns().len() as u32) as usize];
        let aim = origin + Angle::from_turns(random.range(0.0..1.0)).direction();
        let bomb = Firebomb::launch(&map, (PlayerId(1), Team::None), Tick(0), origin, aim);
        let is_in_wall = |at: Vec2| map.tile(at.x.floor() as i32, at.y.floor() as i32) == Tile::Solid;
        assert!(!is_in_wall(bomb.position_at(bomb.flight_s)), "{bomb:?}");
        // It may clip a corner by the hair that a chord differs from the arc.
        let is_deep =
            |at: Vec2| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].iter().all(|way| is_in_wall(at + way / 256.0));
        assert!((0..200).all(|step| !is_deep(bomb.position_at(step as f32 / 100.0))), "{bomb:?}");
    }
}

#[test]
fn a_bomb_rises_through_a_platform_and_bursts_on_top_of_it() {
    let shelf = room(|_, y| if y == 36 { '=' } else { ' ' });
    assert_near(lob(&mut armed(shelf, 60, &[10.0]), Vec2::new(1.0, -3.0)).y, 35.95, 0.05, 60);
}

#[test]
fn splash_weakens_with_distance_and_its_owner_takes_a_share() {
    let mut arena = armed(empty_room(), 60, &[10.0, 10.75, 12.0, 13.0, 13.25]);
    lob(&mut arena, Vec2::Y);
    assert_eq!([0, 1, 2, 3, 4].map(|player| 100 - arena.character(player).health), [21, 70, 44, 20, 0]);
    assert!(arena.character(2).velocity.x > 10.0 && arena.character(2).velocity.y < 0.0);
}

#[test]
fn a_bomb_bursts_on_the_first_enemy_in_its_way() {
    for hz in RATES_HZ {
        let mut arena = armed(empty_room(), hz, &[10.0, 15.0, 19.0]);
        assert_near(lob(&mut arena, Vec2::X).x, 15.0 - HALF.x, 0.02, hz);
        assert_eq!([0, 1, 2].map(|player| arena.character(player).health), [100, 30, 100]);
    }
}

#[test]
fn a_bomb_at_the_feet_lifts_higher_than_a_jump_and_with_one_higher_than_two() {
    for hz in RATES_HZ {
        let height = |jump| {
            let mut arena = armed(empty_room(), hz, &[10.0]);
            arena.step(&[Input { jump, ..fire(TAP, Vec2::new(10.0, 99.0)) }]);
            let heights = (0..hz).map(|_| {
                arena.step(&[Input { jump: jump.then(jump.held), ..run(0.0) }]);
                FLOOR - arena.feet(0).y
            });
            heights.fold(0.0, f32::max)
        };
        assert_near(height(Default::default()), 5.8, 0.2, hz);
        assert!(height(PRESS) > JUMP_TILES + AIR_JUMP_TILES, "at {hz} Hz");
    }
}

#[test]
fn dying_of_ones_own_bomb_costs_a_point() {
    let mut arena = armed(empty_room(), 60, &[10.0]);
    arena.change(0, |it| it.health = 8);
    lob(&mut arena, Vec2::Y);
    assert_eq!(arena.first_kill(), (None, Cause::Weapon(WeaponKind::Firebomb)));
    assert_eq!((arena.session(0).score, arena.session(0).kills, arena.session(0).deaths), (-1, 0, 1));
}

#[test]
fn a_bomb_outlives_its_owner_and_still_scores() {
    let mut arena = armed(empty_room(), 60, &[10.0, 25.0]);
    (0..2).for_each(|player| arena.change(player, |it| it.health = 8));
    let lob = fire(TAP, arena.character(0).muzzle() + Vec2::new(1.0, -3.0));
    arena.step(&[lob, fire(TAP, arena.character(0).position)]);
    assert!(arena.alive(0).is_none());
    arena.play(1.9, &[]);
    assert_eq!((arena.session(0).kills, arena.session(1).deaths), (1, 1));
}

#[test]
fn a_protected_character_is_neither_hurt_nor_flung() {
    let mut arena = armed(empty_room(), 60, &[10.0, 11.0]);
    arena.change(1, |it| it.protected_until = Tick(1_000));
    lob(&mut arena, Vec2::Y);
    assert_eq!((arena.character(1).health, arena.character(1).velocity), (100, Vec2::ZERO));
}
