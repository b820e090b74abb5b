//! Which pickups bots go for.

use crate::arena::*;
use crate::bot_match::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{PlayerCharacter, Skill, WeaponKind};

/// Whether a bot goes straight to the pickup `name` on its right, and not to a lance further to its left.
fn prefers(name: &str, prepare: impl Fn(&mut PlayerCharacter)) -> bool {
    let objects = [(name, Vec2::new(42.5, FLOOR)), ("lance", Vec2::new(10.5, FLOOR))];
    let mut arena = Arena::on_floor(room_with(|_, _| ' ', &objects), 60, &[30.5]);
    arena.change(0, prepare);
    let mut sim = BotMatch::new(arena, &[Skill::Normal], 1);
    assert!(sim.play_until(2.5, |sim| !(11.5..41.9).contains(&sim.arena.feet(0).x)));
    sim.arena.feet(0).x > 30.0
}

#[test]
fn a_bot_fetches_health_only_when_hurt() {
    assert!(prefers("health", |it| it.health = 30));
    assert!(!prefers("health", |_| {}));
}

#[test]
fn a_bot_fetches_only_weapons_that_it_lacks() {
    assert!(prefers("scattergun", |_| {}));
    assert!(!prefers("scattergun", |it| it.weapon.give(WeaponKind::Scattergun)));
}

#[test]
fn a_bot_of_any_skill_soon_has_every_weapon_on_every_map() {
    for game in built_in_games() {
        for skill in Skill::ALL {
            let is_armed = |sim: &mut BotMatch| {
                let weapon = sim.arena.character(0).weapon;
                WeaponKind::ALL.into_iter().all(|kind| weapon.carries(kind))
            };
            assert!(
                BotMatch::of(&game, 60, &[skill], 3).play_until(25.0, is_armed),
                "on {}",
                game.map().name()
            );
        }
    }
}

#[test]
fn a_badly_hurt_bot_breaks_off_a_fight_for_health() {
    let game = room_with(|_, _| ' ', &[("health", Vec2::new(5.5, FLOOR))]);
    let arena = Arena::on_floor(game, 60, &[30.0, 39.0]);
    let mut sim = BotMatch::new(arena, &[Skill::Normal], 1);
    assert!(sim.play_until(2.0, |sim| !sim.arena.events.shots.is_empty()));
    sim.arena.change(0, |it| it.health = 15);
    assert!(sim.play_until(5.0, |sim| {
        sim.heal(1);
        sim.arena.character(0).health > 15
    }));
}
