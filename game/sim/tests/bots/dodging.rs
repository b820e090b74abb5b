//! How bots keep from being hit.

use crate::arena::*;
use crate::bout::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cause, Input, Skill, WeaponKind};
use std::collections::VecDeque;

/// The share of shots that hit a bot, from a player who aims at where it was 0.15 s ago.
fn share_of_hits_on(skill: Skill) -> f32 {
    let (mut bout, mut seen) = (Bout::duel(skill, WeaponKind::Rifle, [25.0, 35.0], 1), VecDeque::new());
    let (mut jumps, mut turns, mut heading) = (0, 0, 0.0);
    bout.play(60.0, |bout| {
        seen.push_back(bout.arena.character(0).position);
        seen.drain(..seen.len().saturating_sub(9));
        bout.inputs[1] = fire(HOLD, seen[0]);
        (0..2).for_each(|player| bout.heal(player));
        let Input { run, jump, .. } = bout.inputs[0];
        jumps += u32::from(jump.pressed);
        if run.value().abs() == 1.0 && run.value() != heading {
            (turns, heading) = (turns + 1, run.value());
        }
    });
    assert!(turns >= 20 && jumps >= 3, "{skill} turned {turns} times and jumped {jumps} times");
    let shots = bout.arena.events.shots.iter().filter(|shot| shot.shooter == bout.arena.id(1));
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
    let game = furnished(wall, &[("lance", Vec2::new(36.5, FLOOR))]);
    game.prepare_for_bots();
    let damage = |seed| {
        let arena = Arena::with_players_at(game.clone(), 60, &[(29.0, FLOOR), (14.0, FLOOR)]);
        let mut bout = Bout::new(arena, &[skill], seed);
        bout.arena.change(1, |it| it.weapon.give(WeaponKind::Firebomb));
        bout.arena
            .step(&[Input::default(), fire(TAP, bout.arena.character(1).muzzle() + Vec2::new(9.0, -20.0))]);
        bout.play(1.3, |bout| bout.arena.place(0, 29.0, FLOOR));
        assert!(bout.play_until(1.0, |bout| !bout.arena.events.blasts.is_empty()));
        assert_near(bout.arena.events.blasts[0].position.x, 32.0, 2.0, 60);
        let blows =
            bout.arena.events.hits.iter().filter(|hit| hit.cause == Cause::Weapon(WeaponKind::Firebomb));
        blows.map(|hit| u32::from(hit.damage)).sum::<u32>()
    };
    (0..20).map(damage).sum()
}

#[test]
fn a_hard_bot_runs_from_a_firebomb_that_an_easy_one_often_takes() {
    let [easy, hard] = [Skill::Easy, Skill::Hard].map(bomb_damage);
    println!("bombs took {easy} from easy and {hard} from hard");
    assert!(hard * 3 < easy);
}
