//! Loading maps, and rays against them.

use crate::arena::*;
use cinderkeep_engine::{Game, Random, Ray, Vec2};
use cinderkeep_sim::{Cinderkeep, Map, Tile};

#[test]
fn keep_is_walled_in_and_its_spawn_points_are_on_floors() {
    let map = Map::built_in("keep").unwrap();
    assert_eq!((map.width(), map.height()), (60, 40));
    assert!((0..60).all(|x| map.tile(x, 0) == Tile::Solid && map.tile(x, 39) == Tile::Solid));
    assert!((0..40).all(|y| map.tile(0, y) == Tile::Solid && map.tile(59, y) == Tile::Solid));
    assert!(map.spawns().len() >= 8);
    for spawn in map.spawns() {
        assert_eq!(map.tile(spawn.x as i32, (spawn.y + HALF.y) as i32), Tile::Solid);
    }
}

#[test]
fn an_unknown_name_is_answered_with_the_known_ones() {
    let error = Cinderkeep::on_built_in("kepe").unwrap_err().to_string();
    assert_eq!(
        error,
        "there is no map called \"kepe\"; the built-in maps are: keep, foundry, spire, depths, court, cistern, ramparts, chasm, furnace, chapel, citadel"
    );
}

#[test]
fn a_client_is_told_when_it_lacks_the_servers_map_or_has_another_version() {
    assert!(Cinderkeep::from_setup(keep().setup()).is_ok());
    assert!(Cinderkeep::from_setup(empty_room().setup()).unwrap_err().contains("does not have"));
    let altered = Cinderkeep::on(Map::from_tmx("keep", &tmx(|_, _| ' ')).unwrap());
    assert!(Cinderkeep::from_setup(altered.setup()).unwrap_err().contains("differs"));
}

#[test]
fn a_ray_stops_where_small_steps_first_meet_a_wall() {
    let (map, mut random) = (Map::built_in("keep").unwrap(), Random::new(5));
    let is_solid = |point: Vec2| map.is_solid_at(point);
    for _ in 0..500 {
        let mut point = || Vec2::new(random.range(0.0..60.0), random.range(0.0..40.0));
        let ray = Ray::new(point(), point() - point(), 100.0);
        let distance = map.raycast(ray).unwrap();
        assert!(is_solid(ray.point_at(distance + 0.001)));
        assert!((0..(distance * 50.0) as u32).all(|step| !is_solid(ray.point_at(step as f32 / 50.0))));
        assert_eq!(map.raycast(Ray { length: distance - 0.01, ..ray }), None);
    }
}

#[test]
fn a_ray_does_not_slip_between_tiles_that_meet_at_a_corner() {
    let game = room(|x, y| if x + y == 19 { '#' } else { ' ' });
    assert!(!game.map().is_clear_between(Vec2::splat(5.0), Vec2::splat(15.0)));
}
