//! What holds on any arrangement of ramps, half blocks and platforms.

use crate::arena::*;
use crate::test_maps::rubble;
use cinderkeep_engine::{Angle, Axis, PlayerId, Random, Ray, Tick, Vec2};
use cinderkeep_sim::{Firebomb, Input, Map, Team, Tile};

const UNIT: f32 = 1.0 / 256.0;
const PLAYERS: usize = 8;

/// Whether a character's box reaches into anything solid, worked out apart from the rules' own tests.
fn is_in_solid(map: &Map, centre: Vec2) -> bool {
    let (min, max) = (centre - HALF, centre + HALF);
    let cells = (min.y.floor() as i32..max.y.ceil() as i32)
        .flat_map(|y| (min.x.floor() as i32..max.x.ceil() as i32).map(move |x| (x, y)));
    cells.into_iter().any(|(x, y)| {
        let middle = Vec2::new(x as f32, y as f32) + 0.5;
        let [min, max] = [min, max].map(|it| (it - middle).clamp(Vec2::splat(-0.5), Vec2::splat(0.5)));
        match map.tile(x, y) {
            Tile::Partial(shape) => {
                [min, max, min.with_x(max.x), min.with_y(max.y)].iter().any(|it| shape.depth(*it) > 0.0)
            }
            tile => tile == Tile::Solid,
        }
    })
}

fn open_place(map: &Map, random: &mut Random) -> Vec2 {
    let mut place = || (Vec2::new(random.range(1.0..59.0), random.range(1.0..39.0)) / UNIT).round() * UNIT;
    std::iter::repeat_with(&mut place).find(|it| !is_in_solid(map, *it)).unwrap()
}

fn steer(input: &mut Input, random: &mut Random, dt: f32) {
    if random.chance(1.5 * dt) {
        input.run = Axis::new([-1.0, -1.0, -0.3, 0.0, 0.6, 1.0, 1.0][random.below(7) as usize]);
    }
    input.jump = input.jump.then(input.jump.held != random.chance(2.0 * dt));
    input.drop = input.drop.then(random.chance(0.5 * dt));
}

#[test]
fn no_character_enters_a_shape_hangs_in_the_air_or_stops_where_it_could_run_on() {
    for (seed, hz) in (0..300).zip(RATES_HZ.into_iter().cycle()) {
        let game = room(rubble(seed, [0.1, 0.2, 0.3, 0.45][seed as usize % 4]));
        let (map, mut random) = (game.map().clone(), Random::new(seed));
        let (mut arena, mut inputs) = (Arena::new(game, hz, PLAYERS, seed), [Input::default(); PLAYERS]);
        let mut still_s = [0.0; PLAYERS];
        for tick in 0..hz * 20 {
            for (player, input) in inputs.iter_mut().enumerate() {
                let before = input.run;
                steer(input, &mut random, arena.rate.dt());
                still_s[player] *= f32::from(before == input.run);
                if tick % (hz * 2) == 0 {
                    let velocity =
                        Angle::from_turns(random.range(0.0..1.0)).direction() * random.range(0.0..60.0);
                    let position = open_place(&map, &mut random);
                    arena.change(player, |it| {
                        (it.position, it.velocity, it.grounded) = (position, velocity, false)
                    });
                }
            }
            let before: [Vec2; PLAYERS] = std::array::from_fn(|it| arena.character(it).position);
            arena.step(&inputs);
            for (player, still_s) in still_s.iter_mut().enumerate() {
                let (now, run) = (arena.character(player), inputs[player].run.value());
                assert!(
                    !is_in_solid(&map, now.position),
                    "map {seed} at {hz} Hz: from {} to {}",
                    before[player],
                    now.position
                );
                let is_open = |offset: Vec2| !is_in_solid(&map, now.position + offset * UNIT);
                let can_run =
                    run != 0.0 && (0..=4).any(|up| is_open(Vec2::new(2.0 * run.signum(), -up as f32)));
                let should_move = !now.grounded || can_run;
                *still_s = if should_move && now.position == before[player] {
                    *still_s + arena.rate.dt()
                } else {
                    0.0
                };
                assert!(*still_s < 0.2, "map {seed} at {hz} Hz: stuck with {run} at {}", now.position);
            }
        }
    }
}

#[test]
fn no_speed_takes_a_character_through_a_wall_that_is_one_shape_thin() {
    // Each wall runs from the top of the room to the bottom, as one piece in each row or each pair of rows.
    type Wall = fn(i32, i32) -> char;
    let walls: [Wall; 5] = [
        |x, y| if x == 49 - y { '/' } else { ' ' },
        |x, y| if x == 10 + y { '9' } else { ' ' },
        |x, _| if x == 30 { ']' } else { ' ' },
        |x, y| if x == 40 - y / 2 { ['e', 'E'][y as usize % 2] } else { ' ' },
        |x, y| if x == 20 + y / 2 { ['G', 'g'][y as usize % 2] } else { ' ' },
    ];
    for ((seed, wall), hz) in (0..).zip(walls).flat_map(|wall| RATES_HZ.map(|hz| (wall, hz))) {
        let (game, mut random) = (room(wall), Random::new(seed));
        let is_left =
            |at: Vec2| game.map().raycast(Ray::new(at, Vec2::NEG_X, 99.0)).is_some_and(|it| it > at.x - 0.01);
        let mut arena = Arena::new(game.clone(), hz, 1, seed);
        for _ in 0..200 {
            let position = open_place(game.map(), &mut random);
            let velocity = Angle::from_turns(random.range(0.0..1.0)).direction() * random.range(10.0..400.0);
            arena.change(0, |it| (it.position, it.velocity, it.grounded) = (position, velocity, false));
            arena.play(0.3, &[run(velocity.x.signum())]);
            assert_eq!(is_left(arena.character(0).position), is_left(position), "wall {seed} at {hz} Hz");
        }
    }
}

#[test]
fn a_shot_stops_at_the_first_solid_point_and_a_firebomb_bursts_in_the_open() {
    for seed in 0..20 {
        let (game, mut random) = (room(rubble(seed, 0.15)), Random::new(seed));
        let map = game.map();
        for _ in 0..200 {
            let ray = Ray::new(
                open_place(map, &mut random),
                Angle::from_turns(random.range(0.0..1.0)).direction(),
                99.0,
            );
            let distance = map.raycast(ray).unwrap();
            let is_solid_near = |at: Vec2| {
                [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)]
                    .iter()
                    .any(|way| map.is_solid_at(at + way * UNIT) || map.is_solid_at(at - way * UNIT))
            };
            assert!(
                map.is_solid_at(ray.point_at(distance + 0.0001)) || is_solid_near(ray.point_at(distance)),
                "map {seed}: {}",
                ray.point_at(distance)
            );
            assert!(
                (0..(distance * 64.0) as u32).all(|step| !map.is_solid_at(ray.point_at(step as f32 / 64.0)))
            );
            let bomb =
                Firebomb::launch(map, (PlayerId(1), Team::None), Tick(0), ray.origin, ray.point_at(1.0));
            assert!(!map.is_solid_at(bomb.position_at(bomb.flight_s)), "map {seed}: {bomb:?}");
        }
    }
}
