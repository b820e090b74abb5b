//! From what the player asks to the rules' input.

use crate::input::Intent;
use crate::roster::{own_character, own_session};
use crate::screen::Screen;
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::{Cinderkeep, Input, Reach, Respawn};

/// The rules aim at a point. A stick's lies so far off that the knight's own movement hardly turns it.
const STICK_AIM_TILES: f32 = 48.0;
const STICK_CROSSHAIR_TILES: f32 = 6.0;

/// The input for `client`, whose picture is on `screen`. A fresh click or jump while dead asks to respawn.
pub fn steer(client: &mut Client<Cinderkeep>, screen: &mut Screen, intent: Intent) -> Input {
    if client.is_spectating() {
        screen.cursor = None;
        return Input::default();
    }
    let dead = client.scene().and_then(own_session).is_some_and(|session| session.respawn_at.is_some());
    if dead
        && (intent.fire.pressed || intent.jump.pressed)
        && let Err(error) = client.call(&Respawn)
    {
        screen.note_failure("Cannot respawn", error);
    }
    let mouse = screen.pane.local(intent.cursor);
    // Through the camera of the picture that the player aimed in.
    let (aim, cursor) = match (screen.projection(), intent.stick_aim) {
        (None, _) => (Vec2::ZERO, mouse),
        (Some(projection), None) => (projection.to_world(mouse), mouse),
        (Some(projection), Some(direction)) => match client.scene().and_then(own_character) {
            Some(character) => {
                let crosshair = projection.to_pixels(character.muzzle() + direction * STICK_CROSSHAIR_TILES);
                (
                    character.muzzle() + direction * STICK_AIM_TILES,
                    crosshair.clamp(Vec2::ZERO, screen.pane.size),
                )
            }
            None => (screen.centre() + direction * STICK_AIM_TILES, screen.pane.size / 2.0),
        },
    };
    screen.cursor = Some(cursor);
    let reach_for = client
        .scene()
        .and_then(|scene| Reach::for_input(client.game()?.map(), scene.world(), own_character(scene)?));
    Input { reach_for, ..intent.aimed_at(aim) }
}
