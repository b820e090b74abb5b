use super::form::shapes;
use crate::ui::font::DOT;
use crate::ui::hud::{DANGER, TEXT, opaque};
use crate::ui::map_picture;
use crate::world::render::colour;
use cinderkeep_sim::{Map, PickupKind};
use egui::{Painter, Rect, TextureHandle, Vec2, vec2};

pub struct Preview {
    pub map: Map,
    texture: TextureHandle,
}

impl Preview {
    pub fn new(context: &egui::Context, map: Map) -> Self {
        Self { texture: map_picture::of_map(context, &map), map }
    }

    pub fn draw(&self, painter: &Painter, area: Rect) {
        shapes::sunken(painter, area, false);
        let tiles = vec2(self.map.width() as f32, self.map.height() as f32);
        let pixels_per_point = painter.pixels_per_point();
        let fitting = ((area.size() - Vec2::splat(4.0 * DOT)) / tiles).min_elem() * pixels_per_point;
        // Whole pixels a tile, unless not even one fits.
        let tile = if fitting >= 1.0 { fitting.floor() } else { fitting } / pixels_per_point;
        let corner = ((area.center() - tiles * tile / 2.0) * pixels_per_point).round() / pixels_per_point;
        map_picture::draw(painter, &self.texture, Rect::from_min_size(corner, tiles * tile));
        for goal in self.map.goals() {
            let [min, max] = [goal.min, goal.max].map(|it| corner + vec2(it.x, it.y) * tile);
            let (area, colour) = (Rect::from_min_max(min, max), opaque(colour::of_team(goal.team)));
            painter.rect(area, 0, colour.gamma_multiply(0.45), (DOT, colour), egui::StrokeKind::Inside);
        }
        for pickup in self.map.pickups() {
            let at = corner + vec2(pickup.position.x, pickup.position.y) * tile;
            let colour = if pickup.kind == PickupKind::Health { DANGER } else { TEXT };
            if tile > DOT {
                let mark = Rect::from_center_size(at.round(), Vec2::splat(3.0 * DOT));
                shapes::notched(painter, mark.expand(DOT), shapes::INK);
                shapes::notched(painter, mark, colour);
            } else {
                painter.rect_filled(Rect::from_center_size(at.round(), Vec2::splat(2.0 * DOT)), 0, colour);
            }
        }
    }
}
