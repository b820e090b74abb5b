//! Hints for the Goals mode: the grab key, and pointers to goals that are off screen.

use super::HudFrame;
use super::edge_pointer::{self, inside};
use super::margins::MARGIN;
use super::painter::HudPainter;
use super::ranking::{team_colour, team_name};
use super::style::{ACCENT, Span, TEXT};
use crate::common::players::own_session;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Mode, PlayerCharacter, Prop, Reach};
use egui::{Align2, vec2};

/// From the character's centre up to a hint, which clears a prop held overhead.
const HINT_TILES: f32 = 2.1;
/// A faster prop is gone before a hint could be read, as is one that was just thrown.
const HINTED_TILES_PER_S: f32 = 18.0;

pub fn draw(painter: &HudPainter, frame: &HudFrame<'_>, character: &PlayerCharacter) {
    let (game, world) = (frame.game, frame.scene.world());
    if game.rules().mode != Mode::Goals {
        return;
    }

    let hint = |x: f32, words: &str| {
        if let Some(key) = frame.hints.grab_key.as_deref() {
            let at =
                painter.point(frame.projection.to_pixels(Vec2::new(x, character.position.y - HINT_TILES)));
            let key = if key.is_empty() { "(no key)" } else { key };
            let spans = [Span::new(key, ACCENT), Span::new(words, TEXT)];
            let room = painter.screen().shrink2(vec2(painter.width_of(&spans) / 2.0 + MARGIN, 0.0));
            painter.label(inside(room, at), Align2::CENTER_BOTTOM, &spans);
        }
    };
    if Prop::held_by(world, character.owner).is_some() {
        hint(character.position.x, " Throw it into a rival's goal");
        point_to_goals(painter, frame);
    } else if let Some(prop) =
        Reach::nearest(game.map(), world, character).and_then(|reach| world.get(reach.prop))
        && prop.motion.velocity.length() < HINTED_TILES_PER_S
    {
        hint(prop.motion.position.x, " Grab");
    }
}

fn point_to_goals(painter: &HudPainter, frame: &HudFrame<'_>) {
    let HudFrame { game, scene, projection, .. } = *frame;
    let own_side = own_session(scene).map(|session| session.team);
    for goal in game.map().goals() {
        let centre = goal.min.midpoint(goal.max);
        if Some(goal.team) == own_side || !goal.is_open(scene.world()) || projection.shows(centre, 0.0) {
            continue;
        }
        edge_pointer::draw(
            painter,
            painter.point(projection.to_pixels(centre)),
            Span::new(team_name(goal.team), team_colour(goal.team)),
            team_colour(goal.team),
        );
    }
}
