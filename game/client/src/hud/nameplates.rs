//! Names and health over heads.

use super::{gauges, name_of, pen::Pen};
use crate::paint::Projection;
use cinderkeep_engine::{Scene, Vec2};
use cinderkeep_sim::PlayerCharacter;
use egui_macroquad::egui::{Align2, Rect, vec2};

pub fn draw(pen: &Pen, scene: &Scene, projection: Projection) {
    let characters = scene.world().iter::<PlayerCharacter>().map(|(_, character)| character);
    for character in characters.filter(|character| projection.shows(character.position, 1.0)) {
        let above = character.position - Vec2::Y * (PlayerCharacter::HALF_SIZE.y + 0.52);
        let at = pen.point(projection.to_pixels(above));
        let (health, colour) = gauges::health_of(character);
        pen.bar(Rect::from_center_size(at, vec2(34.0, 3.0)), health, colour);
        pen.spans(at - vec2(0.0, 5.0), Align2::CENTER_BOTTOM, 13.0, &[name_of(character.owner, scene)]);
    }
}
