//! How bots play.

use crate::arena::*;
use cinderkeep_sim::{Bot, Input};
use std::collections::BTreeSet;

/// Lets bots play the first `count` players, and calls `observe` after each tick.
fn let_bots_play(
    arena: &mut Arena,
    count: usize,
    seconds: f32,
    seed: u64,
    mut observe: impl FnMut(&mut Arena),
) {
    let mut bots: Vec<Bot> =
        (0..count as u64).map(|at| Bot::new(seed * 100 + at, Default::default())).collect();
    for _ in 0..arena.rate.ticks(seconds) {
        let (game, world, dt) = (arena.server.game(), arena.server.world(), arena.rate.dt());
        let inputs: Vec<Input> =
            bots.iter_mut().enumerate().map(|(at, bot)| bot.think(game, world, arena.id(at), dt)).collect();
        arena.step(&inputs);
        observe(arena);
    }
}

#[test]
fn four_bots_kill_steadily_and_miss_like_people() {
    for hz in RATES_HZ {
        let mut arena = Arena::new(keep(), hz, 4, 6);
        for half_minute in 0..6 {
            let before = arena.events.kills.len();
            let_bots_play(&mut arena, 4, 30.0, half_minute, |_| {});
            assert!(arena.events.kills.len() >= before + 2, "at {hz} Hz");
        }
        let events = &arena.events;
        let accuracy = events.hits.len() as f32 / events.shots.len() as f32;
        println!("{hz} Hz: {} kills in 3 minutes, accuracy {accuracy}", events.kills.len());
        assert!((0.15..0.55).contains(&accuracy));
        assert!((0..4).all(|player| arena.session(player).score > 0));
    }
}

#[test]
fn a_lone_bot_roams_the_whole_keep_without_stalling_burning_or_firing() {
    for hz in RATES_HZ {
        let mut arena = Arena::new(keep(), hz, 1, 7);
        let (mut regions, mut anchor) = (BTreeSet::new(), (arena.feet(0), arena.server.tick()));
        let_bots_play(&mut arena, 1, 300.0, 7, |arena| {
            let (feet, now) = (arena.feet(0), arena.server.tick());
            regions.insert((feet.x as i32 / 20, (feet.y as i32 - 5).max(0) / 12));
            if feet.distance(anchor.0) > 2.0 {
                anchor = (feet, now);
            }
            assert!(now.since(anchor.1) < 3 * hz, "stalled near {feet} at {hz} Hz");
        });
        assert_eq!(regions.len(), 9, "at {hz} Hz");
        assert_eq!((arena.events.hits.len(), arena.events.shots.len()), (0, 0), "at {hz} Hz");
    }
}

#[test]
fn a_bot_that_lands_in_embers_jumps_out() {
    for x in [12.5, 13.5, 27.5, 30.0, 32.5] {
        let mut arena = Arena::with_players_at(keep(), 60, &[(x, 38.0)]);
        let_bots_play(&mut arena, 1, 3.0, 8, |_| {});
        assert!(arena.character(0).health >= 60, "from x = {x}");
    }
}

#[test]
fn a_bot_does_not_fire_at_an_enemy_behind_a_wall() {
    let wall = room(|x, _| if x == 10 { '#' } else { ' ' });
    let mut arena = Arena::with_players_at(wall, 60, &[(8.0, FLOOR), (12.0, FLOOR)]);
    let_bots_play(&mut arena, 1, 10.0, 9, |_| {});
    assert!(arena.events.shots.is_empty());
}

#[test]
fn a_bot_takes_a_moment_to_react_and_twice_as_long_to_kill_as_steady_aim() {
    for seed in 0..10 {
        let mut arena = Arena::with_players_at(empty_room(), 60, &[(25.0, FLOOR), (32.0, FLOOR)]);
        let (start, mut first_shot, mut kill) = (arena.server.tick(), None, None);
        let_bots_play(&mut arena, 1, 30.0, seed, |arena| {
            let seconds = arena.server.tick().since(start) as f32 * arena.rate.dt();
            first_shot = first_shot.or(arena.events.shots.first().map(|_| seconds));
            kill = kill.or(arena.events.kills.first().map(|_| seconds));
        });
        println!("first shot after {first_shot:?} s, kill after {kill:?} s");
        assert!(first_shot.unwrap() >= 0.35);
        // Ten hits in a row take 0.9 s.
        assert!(kill.unwrap() > 1.8);
    }
}
