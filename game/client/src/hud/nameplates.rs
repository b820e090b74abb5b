//! Names and health over heads.

use super::ink::EMBER;
use super::pen::Pen;
use super::{gauges::health_of, name_of};
use crate::paint::Projection;
use crate::typeface::DOT;
use cinderkeep_engine::{Scene, Vec2};
use cinderkeep_sim::PlayerCharacter;
use egui_macroquad::egui::{Align2, Pos2, Rect, vec2};

/// From a character's centre to above its crest.
const HEIGHT_TILES: f32 = 1.45;

/// Where the characters are, in points.
pub fn places(pen: &Pen, scene: &Scene, projection: Projection) -> impl Iterator<Item = Pos2> {
    scene.world().iter::<PlayerCharacter>().map(move |(_, it)| pen.point(projection.to_pixels(it.position)))
}

/// Health is shown only for those who have lost some. The player has no name, but an arrow after spawning.
pub fn draw(pen: &Pen, scene: &Scene, projection: Projection) {
    let characters = scene.world().iter::<PlayerCharacter>().map(|(_, character)| character);
    for character in characters.filter(|character| projection.shows(character.position, 1.0)) {
        let at = pen.point(projection.to_pixels(character.position - Vec2::Y * HEIGHT_TILES));
        if character.health < PlayerCharacter::MAX_HEALTH {
            pen.bar(Rect::from_center_size(at, vec2(16.0, 2.0) * DOT), &[health_of(character)]);
        }
        let at = at - vec2(0.0, DOT);
        if scene.local_player() != Some(character.owner) {
            pen.spans(at, Align2::CENTER_BOTTOM, &[name_of(character.owner, scene)]);
        } else if character.is_protected(scene.tick()) {
            pen.text(at, Align2::CENTER_BOTTOM, "▼", EMBER);
        }
    }
}
