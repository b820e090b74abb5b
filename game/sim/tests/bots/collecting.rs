//! Which pickups bots go for.

use crate::arena::*;
use crate::bout::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{PlayerCharacter, Skill, WeaponKind};

/// Whether a bot goes straight to the pickup `name` on its right, and not to a lance further to its left.
fn prefers(name: &str, prepare: impl Fn(&mut PlayerCharacter)) -> bool {
    let objects = [(name, Vec2::new(42.5, FLOOR)), ("lance", Vec2::new(10.5, FLOOR))];
    let mut arena = Arena::with_players_at(furnished(|_, _| ' ', &objects), 60, &[(30.5, FLOOR)]);
    arena.change(0, prepare);
    let mut bout = Bout::new(arena, &[Skill::Normal], 1);
    assert!(bout.play_until(2.5, |bout| !(11.5..41.9).contains(&bout.arena.feet(0).x)));
    bout.arena.feet(0).x > 30.0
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
            let is_armed = |bout: &mut Bout| {
                let weapon = bout.arena.character(0).weapon;
                WeaponKind::ALL.into_iter().all(|kind| weapon.carries(kind))
            };
            assert!(Bout::of(&game, 60, &[skill], 3).play_until(25.0, is_armed), "on {}", game.map().name());
        }
    }
}

#[test]
fn a_badly_hurt_bot_breaks_off_a_fight_for_health() {
    let game = furnished(|_, _| ' ', &[("health", Vec2::new(5.5, FLOOR))]);
    let arena = Arena::with_players_at(game, 60, &[(30.0, FLOOR), (39.0, FLOOR)]);
    let mut bout = Bout::new(arena, &[Skill::Normal], 1);
    assert!(bout.play_until(2.0, |bout| !bout.arena.events.shots.is_empty()));
    bout.arena.change(0, |it| it.health = 15);
    assert!(bout.play_until(5.0, |bout| {
        bout.heal(1);
        bout.arena.character(0).health > 15
    }));
}
