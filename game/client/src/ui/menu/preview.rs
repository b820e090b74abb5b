use super::form::shapes;
use crate::ui::font::DOT;
use crate::ui::hud::{DANGER, TEXT};
use crate::world::render::colour;
use cinderkeep_sim::{Map, PickupKind, Tile};
use egui::{Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2};

/// About as large as it is ever shown.
const MAX_SIDE_PIXELS: i32 = 400;

pub struct Preview {
    pub map: Map,
    texture: TextureHandle,
}

impl Preview {
    pub fn new(context: &egui::Context, map: Map) -> Self {
        Self { texture: context.load_texture("map preview", picture(&map), TextureOptions::NEAREST), map }
    }

    pub fn draw(&self, painter: &Painter, area: Rect) {
        shapes::sunken(painter, area, false);
        let tiles = vec2(self.map.width() as f32, self.map.height() as f32);
        let pixels_per_point = painter.pixels_per_point();
        let fitting = ((area.size() - Vec2::splat(4.0 * DOT)) / tiles).min_elem() * pixels_per_point;
        // Whole pixels a tile, unless not even one fits.
        let tile = if fitting >= 1.0 { fitting.floor() } else { fitting } / pixels_per_point;
        let corner = ((area.center() - tiles * tile / 2.0) * pixels_per_point).round() / pixels_per_point;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(self.texture.id(), Rect::from_min_size(corner, tiles * tile), whole, Color32::WHITE);
        for goal in self.map.goals() {
            let [min, max] = [goal.min, goal.max].map(|it| corner + vec2(it.x, it.y) * tile);
            let [red, green, blue, _] = colour::to_bytes(colour::of_team(goal.team));
            let (area, colour) = (Rect::from_min_max(min, max), Color32::from_rgb(red, green, blue));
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

/// A pixel for each tile, or for each square of them in a large map.
fn picture(map: &Map) -> ColorImage {
    let step = (map.width().max(map.height()) - 1) / MAX_SIDE_PIXELS + 1;
    let [width, height] = [map.width(), map.height()].map(|tiles| (tiles - 1) / step + 1);
    let pixel = |(x, y): (i32, i32)| {
        // Sample only the square's diagonal, which meets every floor and wall that crosses the square.
        let colours = (0..step).map(|along| colour_at(map, x * step + along, y * step + along));
        let sum = colours.fold([0; 3], |sum, colour| [0, 1, 2].map(|at| sum[at] + i32::from(colour[at])));
        let [red, green, blue] = sum.map(|it| (it / step) as u8);
        Color32::from_rgb(red, green, blue)
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(pixel).collect();
    ColorImage { size: [width as usize, height as usize], pixels }
}

fn colour_at(map: &Map, x: i32, y: i32) -> Color32 {
    let is_open = |(dx, dy)| map.tile(x + dx, y + dy) != Tile::Solid;
    let [red, green, blue] = match map.tile(x, y) {
        Tile::Empty => [0x1b, 0x1a, 0x32],
        Tile::Solid if y > 0 && is_open((0, -1)) => [0xa4, 0x9c, 0xb8],
        Tile::Solid if [(-1, 0), (1, 0), (0, 1)].into_iter().any(is_open) => [0x5b, 0x54, 0x72],
        Tile::Solid => [0x3c, 0x37, 0x50],
        Tile::Platform => [0x9a, 0x62, 0x34],
        Tile::Spikes => [0x9c, 0x34, 0x44],
        Tile::Lava => [0xff, 0x7a, 0x1e],
    };
    Color32::from_rgb(red, green, blue)
}
