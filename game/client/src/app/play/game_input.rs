//! Converts the player's `Intent` to the game's `Input`, which aims at a point in the world.

use crate::app::screen::Screen;
use crate::common::players::{own_character, own_session};
use crate::input::Intent;
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::{Cinderkeep, Input, Reach, Respawn};

/// How far away a stick's aim point is. It is far, so that the character's own movement barely changes the angle.
const STICK_AIM_TILES: f32 = 48.0;
const STICK_CROSSHAIR_TILES: f32 = 6.0;

/// Builds the input for `client`, which is drawn on `screen`. A click or a jump while dead also asks to respawn.
pub fn build_input(client: &mut Client<Cinderkeep>, screen: &mut Screen, intent: Intent) -> Input {
    if client.is_spectating() {
        screen.cursor = None;
        return Input::default();
    }
    let awaits_respawn = client.scene().zip(client.game()).is_some_and(|(scene, game)| {
        own_session(scene).is_some_and(|it| it.respawn_at.is_some()) && game.allows_spawns(scene.world())
    });
    if awaits_respawn
        && (intent.fire.pressed || intent.jump.pressed)
        && let Err(error) = client.call(&Respawn)
    {
        screen.hud.note_failure("Cannot respawn", error);
    }
    let mouse = screen.viewport.local(intent.cursor);
    // Use the last frame's projection, because that is the picture that the player aimed in.
    let (aim, cursor) = match (screen.projection(), intent.stick_aim) {
        (None, _) => (Vec2::ZERO, mouse),
        (Some(projection), None) => (projection.to_world(mouse), mouse),
        (Some(projection), Some(direction)) => match client.scene().and_then(own_character) {
            Some(character) => {
                let crosshair = projection.to_pixels(character.muzzle() + direction * STICK_CROSSHAIR_TILES);
                (
                    character.muzzle() + direction * STICK_AIM_TILES,
                    crosshair.clamp(Vec2::ZERO, screen.viewport.size),
                )
            }
            None => (screen.centre() + direction * STICK_AIM_TILES, screen.viewport.size / 2.0),
        },
    };
    screen.cursor = Some(cursor);
    let reach_for = client
        .scene()
        .and_then(|scene| Reach::for_input(client.game()?.map(), scene.world(), own_character(scene)?));
    Input { reach_for, ..intent.aimed_at(aim) }
}
