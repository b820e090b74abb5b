//! How bots keep from being hit.

use crate::arena::*;
use crate::bot_match::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cause, Input, Skill, WeaponKind};
use std::collections::VecDeque;

/// The share of shots that hit a bot, from a player who aims at where it was 0.15 s ago.
fn share_of_hits_on(skill: Skill) -> f32 {
    let (mut sim, mut seen) = (BotMatch::duel(skill, WeaponKind::Rifle, [25.0, 35.0], 1), VecDeque::new());
    let (mut jumps, mut turns, mut heading) = (0, 0, 0.0);
    sim.play(60.0, |sim| {
        seen.push_back(sim.arena.character(0).position);
        seen.drain(..seen.len().saturating_sub(9));
        sim.inputs[1] = fire(HOLD, seen[0]);
        (0..2).for_each(|player| sim.heal(player));
        let Input { run, jump, .. } = sim.inputs[0];
        jumps += u32::from(jump.pressed);
        if run.value().abs() == 1.0 && run.value() != heading {
            (turns, heading) = (turns + 1, run.value());
        }
    });
    assert!(turns >= 20 && jumps >= 3, "{skill} turned {turns} times and jumped {jumps} times");
    let shots = sim.arena.events.shots.iter().filter(|shot| shot.shooter == sim.arena.id(1));
    shots.clone().filter(|shot| shot.target.is_some()).count() as f32 / shots.count() as f32
}

#[test]
fn under_fire_bots_strafe_and_jump_and_better_ones_are_hit_less() {
    let [easy, normal, hard] = Skill::ALL.map(share_of_hits_on);
    println!("hit by {easy:.2}, {normal:.2} and {hard:.2} of the shots");
    assert!(easy > normal && normal > hard && hard < 0.6);
}

/// The damage from 20 bombs lobbed over a wall, each to land on a bot's way to a pickup.
/// The bot is held still until the last moment.
fn bomb_damage(skill: Skill) -> u32 {
    let wall = |x, y| if x == 20 && y > 32 { '#' } else { ' ' };
    let game = room_with(wall, &[("lance", Vec2::new(36.5, FLOOR))]);
    game.prepare_for_bots();
    let damage = |seed| {
        let arena = Arena::on_floor(game.clone(), 60, &[29.0, 14.0]);
        let mut sim = BotMatch::new(arena, &[skill], seed);
        sim.arena.change(1, |it| it.weapon.give(WeaponKind::Firebomb));
        sim.arena
            .step(&[Input::default(), fire(TAP, sim.arena.character(1).muzzle() + Vec2::new(9.0, -20.0))]);
        sim.play(1.3, |sim| sim.arena.place(0, 29.0, FLOOR));
        assert!(sim.play_until(1.0, |sim| !sim.arena.events.blasts.is_empty()));
        assert_near(sim.arena.events.blasts[0].position.x, 32.0, 2.0, 60);
        let hits =
            sim.arena.events.hits.iter().filter(|hit| hit.cause == Cause::Weapon(WeaponKind::Firebomb));
        hits.map(|hit| u32::from(hit.damage)).sum::<u32>()
    };
    (0..20).map(damage).sum()
}

#[test]
fn a_hard_bot_runs_from_a_firebomb_that_an_easy_one_often_takes() {
    let [easy, hard] = [Skill::Easy, Skill::Hard].map(bomb_damage);
    println!("bombs took {easy} from easy and {hard} from hard");
    assert!(hard * 3 < easy);
}
