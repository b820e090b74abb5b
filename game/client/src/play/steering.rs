//! From what the player asks to the rules' input.

use crate::input::Intent;
use crate::roster::{own_character, own_session};
use crate::screen::Screen;
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::{Cinderkeep, Input, Reach, Respawn};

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
    let cursor = screen.pane.local(intent.cursor);
    screen.cursor = Some(cursor);
    // Through the camera of the picture that the player aimed in.
    let aim = screen.projection().map_or(Vec2::ZERO, |projection| projection.to_world(cursor));
    let reach_for = client
        .scene()
        .and_then(|scene| Reach::for_input(client.game()?.map(), scene.world(), own_character(scene)?));
    Input { reach_for, ..intent.aimed_at(aim) }
}
