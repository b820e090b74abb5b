use crate::ui::font::DOT;
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};

/// Rows of dots, from the top.
pub type PixelIcon = &'static [&'static str];

#[rustfmt::skip]
pub const STAR: PixelIcon = &[
    "    #    ",
    "   ###   ",
    "   ###   ",
    "#########",
    " ####### ",
    "  #####  ",
    "  #####  ",
    " ### ### ",
    " #     # ",
];
#[rustfmt::skip]
pub const EYE: PixelIcon = &[
    "   #####   ",
    " ##     ## ",
    "#   ###   #",
    "#   ###   #",
    "#   ###   #",
    " ##     ## ",
    "   #####   ",
];
#[rustfmt::skip]
pub const LOCK: PixelIcon = &[
    "  ###  ",
    " #   # ",
    " #   # ",
    "#######",
    "### ###",
    "### ###",
    "#######",
];
#[rustfmt::skip]
pub const TICK: PixelIcon = &[
    "      ##",
    "     ###",
    "##  ### ",
    "######  ",
    " ####   ",
    "  ##    ",
];

pub fn draw(painter: &Painter, centre: Pos2, icon: PixelIcon, colour: Color32) {
    let corner = centre.round() - vec2(icon[0].len() as f32, icon.len() as f32) * DOT / 2.0;
    for (y, row) in icon.iter().enumerate() {
        for (x, _) in row.match_indices('#') {
            let dot = Rect::from_min_size(corner + vec2(x as f32, y as f32) * DOT, Vec2::splat(DOT));
            painter.rect_filled(dot, 0, colour);
        }
    }
}
