//! Maps that are too large for one navigation graph, and maps with nothing beneath them.

use crate::arena::*;
use crate::bot_match::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cause, Cinderkeep, Hook, Map, PlayerCharacter, Skill};
use std::collections::BTreeSet;

/// `spawns` are the feet of new characters.
fn open_map(size: [i32; 2], is_solid: impl Fn(i32, i32) -> bool, spawns: &[(f32, f32)]) -> Cinderkeep {
    let text = crate::test_maps::tmx_of(size, false, spawns, |x, y| if is_solid(x, y) { '#' } else { ' ' });
    Cinderkeep::on(Map::from_tmx("open", &text).unwrap())
}

/// Islands of eight tiles, in staggered rows five tiles apart.
fn is_island(x: i32, y: i32) -> bool {
    y % 5 == 0 && (x + y / 5 % 2 * 7) % 14 < 8
}

#[test]
fn bots_that_start_far_apart_on_a_huge_map_find_and_fight_each_other() {
    let starts = [(144.5, 100.0), (424.5, 200.0)];
    let game = open_map([600, 300], is_island, &starts);
    let mut sim = BotMatch::new(Arena::with_players_at(game, 60, &starts), &[Skill::Normal; 2], 1);
    let met = sim.play_until(90.0, |sim| sim.arena.events.hits.iter().any(|hit| hit.attacker.is_some()));
    assert!(met, "at {} and {}", sim.arena.feet(0), sim.arena.feet(1));
}

#[test]
fn a_lone_bot_roams_huge_maps_of_islands_and_of_dense_ledges() {
    let ledges: fn(i32, i32) -> bool = |x, y| y % 4 == 0 && (x + y / 2) % 4 == 0;
    for (is_solid, start) in [(is_island as fn(_, _) -> _, (144.5, 100.0)), (ledges, (202.5, 100.0))] {
        let game = open_map([600, 300], is_solid, &[start]);
        let mut sim = BotMatch::new(Arena::with_players_at(game, 60, &[start]), &[Skill::Normal], 2);
        let left = sim.play_until(120.0, |sim| sim.arena.feet(0).distance(Vec2::from(start)) > 50.0);
        assert!(left && sim.arena.events.kills.is_empty(), "from {start:?} to {}", sim.arena.feet(0));
    }
}

const ISLANDS: [(f32, f32); 5] = [(3.5, 20.0), (17.5, 20.0), (31.5, 20.0), (10.5, 15.0), (24.5, 15.0)];

fn archipelago() -> Cinderkeep {
    open_map([36, 24], |x, y| y >= 15 && is_island(x, y), &ISLANDS)
}

#[test]
fn a_lone_bot_visits_floating_islands_and_never_falls_off() {
    for hz in RATES_HZ {
        let game = archipelago();
        let mut left = game.map().spawns().to_vec();
        let mut sim = BotMatch::of(&game, hz, &[Skill::Normal], hz.into());
        sim.play(60.0, |sim| remove_touched(&mut left, sim.arena.character(0)));
        assert_eq!((left, sim.arena.events.kills.len()), (vec![], 0), "at {hz} Hz");
    }
}

#[test]
fn bots_that_fight_on_floating_islands_seldom_fall_off() {
    for hz in RATES_HZ {
        let mut sim =
            BotMatch::of(&archipelago(), hz, &[Skill::Easy, Skill::Normal, Skill::Hard, Skill::Hard], 3);
        // A fall counts unless a sword or a hook has thrown the victim off, which is what those are for.
        let (mut thrown, mut falls, mut seen) = (BTreeSet::new(), 0, (0, 0));
        sim.play(120.0, |BotMatch { arena, .. }| {
            let (world, Events { hits, kills, .. }) = (arena.server.world(), &arena.events);
            falls += kills[seen.1..]
                .iter()
                .filter(|it| it.cause == Cause::Fall && !thrown.contains(&it.victim))
                .count();
            thrown.retain(|player| {
                world.owned_by::<PlayerCharacter>(*player).is_some_and(|(_, it)| !it.grounded)
            });
            thrown.extend(hits[seen.0..].iter().filter(|it| it.cause == Cause::Sword).map(|it| it.victim));
            thrown.extend(world.iter::<PlayerCharacter>().filter_map(|(_, it)| match it.hook {
                Hook::OnCharacter { target, .. } => Some(world.get(target)?.owner),
                _ => None,
            }));
            seen = (hits.len(), kills.len());
        });
        let kills = &sim.arena.events.kills;
        println!("{falls} falls in {} deaths at {hz} Hz", kills.len());
        assert!(kills.len() > 20 && falls * 20 <= kills.len(), "{falls} of {} at {hz} Hz", kills.len());
    }
}
