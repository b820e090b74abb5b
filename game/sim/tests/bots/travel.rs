//! Navigation on the built-in maps.

use crate::arena::*;
use crate::bot_match::*;
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::{Bot, Cinderkeep, Skill};

#[test]
fn a_lone_bot_reaches_every_spawn_and_pickup_unhurt_and_without_firing() {
    for game in built_in_games() {
        for hz in RATES_HZ {
            let (name, mut left) = (game.map().name(), spawns_and_pickups(game.map()));
            let mut sim = BotMatch::of(&game, hz, &[Skill::Normal], hz.into());
            sim.play_until(600.0, |sim| {
                remove_touched(&mut left, sim.arena.character(0));
                left.is_empty()
            });
            println!("{name} at {hz} Hz: {:.0} s", sim.seconds);
            assert_eq!(left, [], "not reached on {name} at {hz} Hz");
            assert_eq!(sim.arena.events.hits, [], "on {name} at {hz} Hz");
            assert_eq!(sim.arena.events.shots, []);
        }
    }
}

#[test]
fn a_bot_that_lands_in_lava_jumps_out() {
    let foundry = Cinderkeep::on_built_in("foundry").unwrap();
    let in_keep = [12.5, 13.5, 27.5, 30.0, 32.5].map(|x| (keep(), (x, 38.0)));
    let in_foundry = [(21.0, 25.0), (26.5, 25.0), (26.5, 13.0)].map(|feet| (foundry.clone(), feet));
    for (game, feet) in in_keep.into_iter().chain(in_foundry) {
        let mut sim = BotMatch::new(Arena::with_players_at(game, 60, &[feet]), &[Skill::Easy], 8);
        sim.play(3.0, |_| {});
        assert!((1..=40).contains(&sim.damage_to(0)), "{} from {feet:?}", sim.damage_to(0));
    }
}

#[test]
fn a_bot_that_is_blasted_out_over_lava_steers_to_safety() {
    let game = room(|x, y| match (x, y) {
        (26..34, 36..) => '#',
        (20..40, 39) => '^',
        _ => ' ',
    });
    game.prepare_for_bots();
    let burnt = |steers: bool| {
        let is_burnt = |seed: &u64| {
            let mut random = Random::new(*seed);
            let arena = Arena::with_players_at(game.clone(), 60, &[(31.5, 36.0), (27.0, 36.0)]);
            let mut sim = BotMatch::new(arena, &[Skill::Normal], *seed);
            sim.arena.change(1, |it| it.weapon.give(cinderkeep_sim::WeaponKind::Firebomb));
            sim.arena.step(&[Default::default(), fire(TAP, Vec2::new(random.range(29.5..31.5), 36.0))]);
            sim.arena.play_until(&[], |arena| !arena.events.blasts.is_empty());
            match steers {
                true => sim.play(1.5, |_| {}),
                false => sim.arena.play(1.5, &[]),
            }
            sim.arena.events.hits.iter().any(|hit| hit.attacker.is_none() && hit.victim == sim.arena.id(0))
        };
        (0..20).filter(is_burnt).count()
    };
    assert!(burnt(false) >= 10, "the blast is harmless: {}", burnt(false));
    assert_eq!(burnt(true), 0);
}

#[test]
fn one_bot_plays_one_map_after_another() {
    let (mut bot, mut games) = (Bot::new(1, Skill::Normal), built_in_games().collect::<Vec<_>>());
    games.sort_by_key(|game| -game.map().width() * game.map().height());
    for game in games {
        // The same player and character ids in every world.
        let mut arena = Arena::new(game, 60, 1, 1);
        let (start, mut furthest) = (arena.feet(0), 0.0_f32);
        for _ in 0..600 {
            let input = bot.think(arena.server.game(), arena.server.world(), arena.id(0), arena.rate.dt());
            arena.step(&[input]);
            furthest = furthest.max(arena.feet(0).distance(start));
        }
        assert!(furthest > 10.0);
    }
}

#[test]
fn a_normal_bot_swings_down_a_hall_and_an_easy_one_runs() {
    let fastest = [Skill::Normal, Skill::Easy].map(|skill| {
        let hall = room_with(|_, y| if y == 31 { '#' } else { ' ' }, &[("lance", Vec2::new(55.0, FLOOR))]);
        let (mut sim, mut fastest) = (BotMatch::new(Arena::on_floor(hall, 60, &[3.0]), &[skill], 1), 0.0_f32);
        sim.play(3.0, |sim| fastest = fastest.max(sim.arena.character(0).velocity.x));
        fastest
    });
    assert!(fastest[0] > 15.0 && fastest[1] <= 10.0, "{fastest:?}");
}
