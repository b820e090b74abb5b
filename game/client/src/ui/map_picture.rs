//! Small pictures of a map's terrain, for the menus, the result and the minimap.

use cinderkeep_sim::{Map, MapSketch, Tile};
use egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2};

/// About as large as one is ever shown.
const MAX_SIDE_PIXELS: i32 = 400;
/// A picture that is shown smaller than it is would lose whole floors without the filter.
const FILTERS: TextureOptions =
    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };

pub fn of_map(context: &Context, map: &Map) -> TextureHandle {
    context.load_texture("map", picture([map.width(), map.height()], &|x, y| map.tile(x, y)), FILTERS)
}

pub fn of_sketch(context: &Context, sketch: &MapSketch) -> TextureHandle {
    context.load_texture("map", picture(sketch.size(), &|x, y| sketch.tile(x, y)), FILTERS)
}

/// The largest rectangle of the picture's shape in the middle of `area`.
pub fn fit(texture: &TextureHandle, area: Rect) -> Rect {
    let size = texture.size_vec2();
    Rect::from_center_size(area.center(), (size * (area.size() / size).min_elem()).round())
}

pub fn draw(painter: &Painter, texture: &TextureHandle, area: Rect) {
    painter.image(texture.id(), area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
}

/// A pixel for each tile, or for each square of them in a large map.
fn picture([width, height]: [i32; 2], tile: &dyn Fn(i32, i32) -> Tile) -> ColorImage {
    let step = (width.max(height) - 1) / MAX_SIDE_PIXELS + 1;
    let [width, height] = [width, height].map(|tiles| (tiles - 1) / step + 1);
    let pixel = |(x, y): (i32, i32)| {
        // Sample only the square's diagonal, which meets every floor and wall that crosses the square.
        let colours = (0..step).map(|along| colour_at(tile, x * step + along, y * step + along));
        let sum = colours.fold([0; 3], |sum, colour| [0, 1, 2].map(|at| sum[at] + i32::from(colour[at])));
        let [red, green, blue] = sum.map(|it| (it / step) as u8);
        Color32::from_rgb(red, green, blue)
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(pixel).collect();
    ColorImage { size: [width as usize, height as usize], pixels }
}

fn colour_at(tile: &dyn Fn(i32, i32) -> Tile, x: i32, y: i32) -> Color32 {
    let is_open = |(dx, dy)| !tile(x + dx, y + dy).blocks();
    let [red, green, blue] = match tile(x, y) {
        Tile::Empty => [0x1b, 0x1a, 0x32],
        Tile::Solid if y > 0 && is_open((0, -1)) => [0xa4, 0x9c, 0xb8],
        Tile::Solid if [(-1, 0), (1, 0), (0, 1)].into_iter().any(is_open) => [0x5b, 0x54, 0x72],
        Tile::Solid => [0x3c, 0x37, 0x50],
        Tile::Partial(_) => [0x80, 0x78, 0x95],
        Tile::Platform => [0x9a, 0x62, 0x34],
        Tile::Spikes => [0x9c, 0x34, 0x44],
        Tile::Lava => [0xff, 0x7a, 0x1e],
    };
    Color32::from_rgb(red, green, blue)
}
