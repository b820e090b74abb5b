//! What bots fire at, with what, and how well.

use crate::arena::*;
use crate::bot_match::*;
use cinderkeep_engine::Angle;
use cinderkeep_sim::tuning::view::MIN_WINDOW_HALF_TILES;
use cinderkeep_sim::{Cause, Input, MatchRules, Mode, Skill, WeaponKind};

fn stand(_: &BotMatch) -> Input {
    Input::default()
}

#[test]
fn a_bot_does_not_fire_at_an_enemy_behind_a_wall() {
    let wall = room(|x, _| if x == 10 { '#' } else { ' ' });
    let arena = Arena::on_floor(wall, 60, &[8.0, 12.0]);
    let mut sim = BotMatch::new(arena, &[Skill::Hard], 9);
    sim.play(10.0, |_| {});
    assert_eq!(sim.arena.events.shots, []);
}

#[test]
fn a_bot_does_not_fire_at_an_enemy_off_the_screen() {
    let fires_at = |x: f32, y: f32| {
        let perches = room(|_, y| if y == 29 || y == 32 { '=' } else { ' ' });
        let mut sim =
            BotMatch::new(Arena::with_players_at(perches, 60, &[(5.0, FLOOR), (x, y)]), &[Skill::Hard], 1);
        sim.shoot_standing_still(3.0, stand);
        !sim.arena.events.shots.is_empty()
    };
    assert!(fires_at(20.0, FLOOR) && fires_at(8.0, 32.0));
    assert!(
        !fires_at(5.0 + MIN_WINDOW_HALF_TILES.x, FLOOR) && !fires_at(8.0, FLOOR - MIN_WINDOW_HALF_TILES.y)
    );
}

#[test]
fn a_bot_fires_at_the_other_side_and_not_at_its_own() {
    let game = empty_room().with_rules(MatchRules { mode: Mode::Teams, ..MatchRules::default() });
    for seen in 1..4 {
        let mut places = [(55.0, FLOOR); 4];
        (places[0].0, places[seen].0) = (5.0, 12.0);
        let mut sim = BotMatch::new(Arena::with_players_at(game.clone(), 60, &places), &[Skill::Hard], 1);
        let is_enemy = sim.arena.session(0).team != sim.arena.session(seen).team;
        sim.shoot_standing_still(0.7, stand);
        assert_eq!(!sim.arena.events.shots.is_empty(), is_enemy, "at player {seen}");
    }
}

#[test]
fn a_bot_takes_a_persons_time_to_react_and_turns_its_aim_gradually() {
    for (skill, human_s) in Skill::ALL.into_iter().zip([0.6..1.7, 0.35..1.1, 0.2..0.75]) {
        for seed in 0..10 {
            // It starts out facing right.
            let mut sim = BotMatch::duel(skill, WeaponKind::Rifle, [32.0, 25.0], seed);
            let (mut first_shot_s, mut aim) = (None, None::<Angle>);
            sim.shoot_standing_still(2.0, |sim| {
                first_shot_s = first_shot_s.or(sim.arena.events.shots.first().map(|_| sim.seconds));
                let now = Angle::of(sim.inputs[0].aim - sim.arena.character(0).muzzle());
                let turned = aim.replace(now).map_or(0.0, |before| (now - before).degrees().abs());
                assert!(turned < 13.0, "{skill} turned {turned} degrees in a tick");
                Input::default()
            });
            assert!(first_shot_s.is_some_and(|it| human_s.contains(&it)), "{skill}: {first_shot_s:?}");
        }
    }
}

#[test]
fn an_easy_bot_takes_seconds_to_kill_a_player_who_stands_still() {
    let [easy, normal, hard] = Skill::ALL.map(|skill| {
        let seconds_to_kill = |seed| {
            let mut sim = BotMatch::duel(skill, WeaponKind::Rifle, [25.0, 34.0], seed);
            assert!(sim.play_until(60.0, |sim| !sim.arena.events.kills.is_empty()));
            sim.seconds
        };
        (0..20).map(seconds_to_kill).sum::<f32>() / 20.0
    });
    println!("seconds to kill: {easy:.1}, {normal:.1}, {hard:.1}");
    // Ten hits in a row take 0.9 s.
    assert!(easy > 6.0 && normal > 3.0 && hard > 1.5);
}

/// Runs between two places.
fn shuttle(left: f32, right: f32) -> impl FnMut(&BotMatch) -> Input {
    let mut direction = 1.0;
    move |sim| {
        let x = sim.arena.feet(1).x;
        direction = if (left..right).contains(&x) { direction } else { (left - x).signum() };
        run(direction)
    }
}

#[test]
fn better_bots_hit_more_and_even_hard_ones_miss_a_dodging_target() {
    let [easy, normal, hard] = Skill::ALL.map(|skill| {
        let (mut sim, mut legs) =
            (BotMatch::duel(skill, WeaponKind::Rifle, [20.0, 30.0], 1), shuttle(28.0, 33.0));
        sim.shoot_standing_still(60.0, |sim| Input {
            jump: if sim.arena.character(1).grounded { PRESS } else { HOLD },
            ..legs(sim)
        });
        sim.arena.events.hits.len() as f32 / sim.arena.events.shots.len() as f32
    });
    println!("accuracy: {easy:.2}, {normal:.2}, {hard:.2}");
    assert!(0.1 < easy && easy < normal && normal < hard && hard < 0.7);
}

#[test]
fn a_bot_draws_the_weapon_that_suits_the_range() {
    for (tiles, suited) in
        [(3.0, WeaponKind::Scattergun), (8.0, WeaponKind::Firebomb), (16.0, WeaponKind::Lance)]
    {
        let mut sim = BotMatch::duel(Skill::Normal, WeaponKind::Rifle, [20.0, 20.0 + tiles], 1);
        sim.arena.change(0, |it| WeaponKind::ALL.into_iter().rev().for_each(|kind| it.weapon.give(kind)));
        sim.shoot_standing_still(1.0, stand);
        assert_eq!(sim.arena.events.shots[0].weapon, suited);
    }
    let mut sim = BotMatch::duel(Skill::Normal, WeaponKind::Scattergun, [20.0, 35.0], 1);
    sim.shoot_standing_still(1.0, stand);
    assert_eq!(sim.arena.events.shots[0].weapon, WeaponKind::Rifle);
}

#[test]
fn a_hard_bot_leads_a_runner_with_a_firebomb() {
    for direction in [-1.0, 1.0] {
        let lands_well = |seed: &u64| {
            let mut sim = BotMatch::duel(Skill::Hard, WeaponKind::Firebomb, [30.0, 30.0], *seed);
            sim.arena.place(1, if direction > 0.0 { 33.0 } else { 47.0 }, FLOOR);
            sim.shoot_standing_still(1.5, |_| run(direction * 0.7));
            let mut hits = sim.arena.events.hits.iter();
            hits.any(|hit| hit.cause == Cause::Weapon(WeaponKind::Firebomb) && hit.damage >= 50)
        };
        let landed = (0..20).filter(lands_well).count();
        println!("{landed} of 20 bombs landed on one who ran toward {direction}");
        assert!(landed >= 16);
    }
}

#[test]
fn a_bot_does_not_bomb_its_own_feet_or_the_ceiling_over_its_head() {
    let tunnel = room(|x, y| if y == 37 && x < 24 { '#' } else { ' ' });
    for (game, enemy_x) in [(empty_room(), 25.7), (tunnel, 32.0)] {
        let mut arena = Arena::on_floor(game, 60, &[20.0, enemy_x]);
        arena.change(0, |it| it.weapon.give(WeaponKind::Firebomb));
        let mut sim = BotMatch::new(arena, &[Skill::Easy], 1);
        sim.shoot_standing_still(30.0, stand);
        assert!(sim.damage_to(1) > 0);
        assert_eq!(sim.damage_to(0), 0);
    }
}

#[test]
fn a_bot_keeps_up_its_fire_without_overheating() {
    let distances: [f32; WeaponKind::ALL.len()] = [9.0, 4.0, 14.0, 9.0];
    for (weapon, tiles) in WeaponKind::ALL.into_iter().zip(distances) {
        let mut sim = BotMatch::duel(Skill::Hard, weapon, [20.0, 20.0 + tiles], 1);
        let (mut hottest, mut legs) = (0.0_f32, shuttle(19.5 + tiles, 20.5 + tiles));
        sim.shoot_standing_still(30.0, |sim| {
            let weapon = sim.arena.character(0).weapon;
            assert!(!weapon.overheated, "{weapon:?}");
            hottest = hottest.max(weapon.heat);
            legs(sim)
        });
        let shots = sim.arena.events.shots.iter().filter(|shot| shot.weapon == weapon).count() as u32;
        assert!(
            hottest > 0.6 && shots * weapon.tuning().interval_ms > 12_000,
            "{weapon:?}: {shots}, {hottest}"
        );
    }
}

#[test]
fn a_bot_shoots_a_keg_over_its_enemy_unless_it_is_too_near_itself() {
    let blasts = [41.0, 33.5].map(|bot_x| {
        let keg = ("prop", "keg", cinderkeep_engine::Vec2::new(30.0, FLOOR - 3.0));
        let game = room_holding(|x, y| if (29..31).contains(&x) && y == 37 { '=' } else { ' ' }, &[keg]);
        let mut sim = BotMatch::new(Arena::on_floor(game, 60, &[bot_x, 30.0]), &[Skill::Hard], 1);
        sim.shoot_standing_still(2.0, |_| Input::default());
        sim.arena.events.keg_blasts.len()
    });
    assert_eq!(blasts, [1, 0]);
}
