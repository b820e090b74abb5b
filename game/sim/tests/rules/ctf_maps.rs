//! The built-in maps for capture the flag.

use crate::arena::*;
use cinderkeep_engine::{Angle, Vec2};
use cinderkeep_sim::tuning::{ctf::REACH_TILES, movement::RUN_TILES_PER_S};
use cinderkeep_sim::{Cinderkeep, Hook, Input, Map, MatchRules, Mode, Team, Tile};

fn ctf_maps() -> Vec<Map> {
    let maps = Map::built_in_names().map(|name| Map::built_in(name).unwrap());
    let maps = Vec::from_iter(maps.filter(|map| Mode::Ctf.is_playable_on(map)));
    assert!(maps.len() >= 3);
    maps
}

fn stand(map: &Map, team: Team) -> Vec2 {
    map.flag_stands().iter().find(|it| it.team == team).unwrap().position
}

#[test]
fn each_half_is_the_others_mirror_image() {
    for map in ctf_maps() {
        let mirrored = |point: Vec2| point.with_x(map.width() as f32 - point.x);
        for (x, y) in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y))) {
            let point = Vec2::new(x as f32 + 0.3, y as f32 + 0.6);
            assert_eq!(map.is_solid_at(point), map.is_solid_at(mirrored(point)), "{point} on {map:?}");
            let kind = |x| {
                (Some(map.tile(x, y)).filter(|it| !matches!(it, Tile::Partial(_))), map.is_unhookable(x, y))
            };
            assert_eq!(kind(x), kind(map.width() - 1 - x), "{point} on {map:?}");
        }
        assert_eq!(mirrored(stand(&map, Team::Red)), stand(&map, Team::Blue));
        assert!(
            map.spawns_for(Team::Red).all(|red| map.spawns_for(Team::Blue).any(|blue| blue == mirrored(red)))
        );
        for pickup in map.pickups() {
            assert!(
                map.pickups()
                    .iter()
                    .any(|it| it.kind == pickup.kind && it.position == mirrored(pickup.position))
            );
        }
    }
}

/// The seconds from the red stand to the blue flag, for a player who throws the hook `degrees` above level whenever
/// it would catch, lets go `release_tiles` short of the anchor, and pulls in to the flag from `last_tiles` away.
fn swing_across(map: &Map, [degrees, release_tiles, last_tiles]: [f32; 3]) -> Option<f32> {
    let game =
        Cinderkeep::on(map.clone()).with_rules(MatchRules { mode: Mode::Ctf, ..MatchRules::default() });
    let [start, goal] = [Team::Red, Team::Blue].map(|team| stand(map, team) + Vec2::Y * HALF.y);
    let (mut arena, mut input) = (Arena::with_players_at(game, 60, &[start.into()]), run(1.0));
    let ticks = (0..600).position(|_| {
        let Some(me) = arena.alive(0) else { return false };
        let is_near = goal.x - me.position.x < last_tiles;
        let aim = if is_near { goal } else { me.muzzle() + Angle::from_degrees(-degrees).direction() * 10.0 };
        let holds = match me.hook {
            Hook::Stowed => {
                !input.hook.held
                    && Hook::anchor_toward(map, me.muzzle(), aim)
                        .is_some_and(|it| it.x - me.position.x > release_tiles)
            }
            Hook::OnStone { anchor } => anchor.x - me.position.x > release_tiles,
            hook => matches!(hook, Hook::Flying { .. }),
        };
        input = Input {
            hook: input.hook.then(holds),
            jump: input.jump.then(me.grounded && !is_near),
            aim,
            ..input
        };
        arena.step(&[input]);
        !arena.events.flags.is_empty()
    });
    ticks.map(|ticks| (ticks + 1) as f32 / 60.0)
}

#[test]
fn the_hook_crosses_each_map_at_least_half_as_fast_again_as_any_run() {
    let mut gains = Vec::new();
    for map in ctf_maps() {
        // No run beats a straight line at full speed.
        let running_s =
            (stand(&map, Team::Blue).x - stand(&map, Team::Red).x - REACH_TILES.x) / RUN_TILES_PER_S;
        let scripts = [30.0, 35.0, 40.0, 45.0, 50.0, 55.0].into_iter().flat_map(|degrees| {
            [1.0, 2.0, 3.0, 4.0]
                .into_iter()
                .flat_map(move |release| [9.0, 12.0, 15.0].map(|last| [degrees, release, last]))
        });
        let mut times = Vec::from_iter(scripts.filter_map(|script| swing_across(&map, script)));
        times.sort_by(f32::total_cmp);
        println!("{map:?}: running takes at least {running_s:.2} s, and the scripts that arrive {times:.2?}");
        gains.push(times.first().map_or(0.0, |fastest| running_s / fastest));
    }
    assert!(gains.iter().all(|it| *it >= 1.5), "{gains:?}");
}
