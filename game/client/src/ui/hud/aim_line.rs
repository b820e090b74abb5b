//! The dotted line that shows where a gamepad aims.

use super::style::{INK, TEXT};
use super::{HudFrame, HudPainter};
use crate::ui::font::DOT;
use cinderkeep_engine::Ray;
use cinderkeep_sim::{Map, PlayerCharacter};
use egui::{Rect, emath::GuiRounding};

const LENGTH_TILES: f32 = 14.0;
const SPACING_TILES: f32 = 0.75;
/// The weapon itself shows the direction up to here.
const START_TILES: f32 = 1.5;

pub fn draw(painter: &HudPainter, frame: &HudFrame, character: &PlayerCharacter) {
    let Some(direction) = frame.stick_aim else { return };
    let range = character.weapon.kind.tuning().rays.map_or(LENGTH_TILES, |rays| rays.range_along(direction));
    let (map, muzzle) = (frame.game.map(), character.muzzle());
    for distance in dots(map, Ray { origin: muzzle, direction, length: range.min(LENGTH_TILES) }) {
        let at = painter.point(frame.projection.to_pixels(muzzle + direction * distance));
        let at = at.round_to_pixels(painter.inner.pixels_per_point());
        let painter = painter.faded(1.0 - 0.7 * distance / LENGTH_TILES);
        for (dots, colour) in [(3.0, INK), (2.0, TEXT)] {
            painter.fill(Rect::from_center_size(at, egui::Vec2::splat(dots * DOT)), colour);
        }
    }
}

/// The dots' distances along the ray, up to the first wall.
fn dots(map: &Map, ray: Ray) -> impl Iterator<Item = f32> {
    let end = map.raycast(ray).unwrap_or(ray.length);
    (0u8..).map(|index| START_TILES + f32::from(index) * SPACING_TILES).take_while(move |it| *it <= end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::Vec2;
    use cinderkeep_sim::Cinderkeep;

    #[test]
    fn the_line_goes_as_far_as_a_shot_would_in_every_direction() {
        let game = Cinderkeep::on_built_in("keep").unwrap();
        let (map, origin) = (game.map(), game.map().spawns()[0] - Vec2::Y);
        let lengths = (0..36).map(|step| {
            let direction = Vec2::from_angle((10.0 * step as f32).to_radians());
            let dots: Vec<_> = dots(map, Ray { origin, direction, length: LENGTH_TILES }).collect();
            assert!(dots.iter().all(|it| map.is_clear_between(origin, origin + direction * (it - 0.01))));
            let next = dots.last().map_or(START_TILES, |it| it + SPACING_TILES);
            assert!(next > LENGTH_TILES || !map.is_clear_between(origin, origin + direction * next));
            dots.len()
        });
        let lengths: Vec<_> = lengths.collect();
        assert!(lengths.iter().any(|it| *it < 3) && lengths.iter().any(|it| *it > 8), "{lengths:?}");
    }
}
