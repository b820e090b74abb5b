pub use crate::ui::hud::{INK, IRON};

use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, TEXT};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, text::LayoutJob, vec2};

pub const INSET: Color32 = Color32::from_rgb(0x0d, 0x0b, 0x15);
pub const IRON_EDGE: Color32 = Color32::from_rgb(0x58, 0x5d, 0x7a);
pub const GLOW: Color32 = Color32::from_rgb(0x3d, 0x25, 0x22);
pub const DARK_ACCENT: Color32 = Color32::from_rgb(0x8a, 0x42, 0x1c);

/// A rectangle without its corner dots.
pub fn notched(painter: &Painter, area: Rect, colour: Color32) {
    painter.rect_filled(area.shrink2(vec2(DOT, 0.0)), 0, colour);
    painter.rect_filled(area.shrink2(vec2(0.0, DOT)), 0, colour);
}

/// A raised button face, highlighted while `lit`. Returns the text colour to use on it.
pub fn raised(painter: &Painter, area: Rect, lit: bool) -> Color32 {
    let (top, face, bottom, text) = match lit {
        true => {
            (Color32::from_rgb(0xff, 0xdc, 0x8a), ACCENT, DARK_ACCENT, Color32::from_rgb(0x2a, 0x10, 0x06))
        }
        false => (IRON_EDGE, IRON, Color32::from_rgb(0x20, 0x1c, 0x2d), TEXT),
    };
    notched(painter, area, INK);
    let inside = area.shrink(DOT);
    notched(painter, inside, bottom);
    notched(painter, inside.with_max_y(inside.bottom() - DOT), top);
    painter.rect_filled(
        inside.with_min_y(inside.top() + DOT).with_max_y(inside.bottom() - 2.0 * DOT),
        0,
        face,
    );
    text
}

/// An inset background for text, a bar or a picture.
pub fn sunken(painter: &Painter, area: Rect, lit: bool) {
    notched(painter, area, if lit { ACCENT } else { IRON });
    painter.rect_filled(area.shrink(DOT), 0, INSET);
}

/// A triangle that points right for a `direction` of 1, and left for -1.
pub fn arrow(painter: &Painter, centre: Pos2, direction: f32, colour: Color32) {
    for column in 0..4_u8 {
        let (along, dots_high) = (f32::from(column) - 1.5, 8.0 - 2.0 * f32::from(column));
        let at = centre + vec2(along * direction * DOT, 0.0);
        painter.rect_filled(Rect::from_center_size(at, vec2(1.0, dots_high) * DOT), 0, colour);
    }
}

/// One line, cut short where it would leave `area`.
pub fn line(painter: &Painter, area: Rect, anchor: Align2, text: &str, colour: Color32) {
    paragraph(painter, Rect::from_center_size(area.center(), vec2(area.width(), BODY)), anchor, text, colour);
}

/// As many lines as fit in `area`. Returns the room that they took.
pub fn paragraph(painter: &Painter, area: Rect, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let mut job = LayoutJob::simple(text.into(), FontId::proportional(BODY), colour, area.width());
    job.wrap.max_rows = ((area.height() / BODY) as usize).max(1);
    job.wrap.break_anywhere = job.wrap.max_rows == 1;
    let galley = painter.layout_job(job);
    let taken = anchor.align_size_within_rect(galley.size(), area);
    painter.galley(taken.min, galley, colour);
    taken
}

/// How high `text` is when wrapped at `width`.
pub fn height_of(context: &egui::Context, text: &str, width: f32) -> f32 {
    let font = FontId::proportional(BODY);
    context.fonts(|fonts| fonts.layout(text.into(), font, TEXT, width).size().y).ceil()
}
