//! Labels at the screen's edge that point to something beyond it.

use super::margins::{MARGIN, top_corners};
use super::painter::HudPainter;
use super::style::Span;
use crate::ui::font::{BODY, DOT};
use egui::{Color32, Pos2, Rect, vec2};

/// The distance from the bottom edge, which keeps pointers off the gauges.
const FLOOR: f32 = 112.0;

/// A framed label, for a place that matters to everyone.
pub fn draw(painter: &HudPainter, target: Pos2, name: Span, colour: Color32) {
    let (area, spans) = lay_out(painter, target, name, colour);
    painter.boxed(area, colour, &spans);
}

/// Where the label goes, and `name` with an arrow for each edge that `target` is beyond.
pub fn lay_out(painter: &HudPainter, target: Pos2, name: Span, colour: Color32) -> (Rect, Vec<Span>) {
    let screen = painter.screen();
    let arrow = |text, applies: bool| applies.then(|| Span::new(text, colour));
    let parts = [
        arrow("◀ ", target.x < screen.left()),
        Some(name),
        arrow(" ▲", target.y < screen.top()),
        arrow(" ▼", target.y > screen.bottom()),
        arrow(" ▶", target.x > screen.right()),
    ];
    let spans = Vec::from_iter(parts.into_iter().flatten());
    let size = vec2(painter.width_of(&spans) + 8.0 * DOT, BODY + 4.0 * DOT);
    let space = screen.shrink2(vec2(MARGIN + size.x / 2.0, FLOOR));
    let space = space.with_min_y(top_corners(screen, 0.0).bottom() + size.y / 2.0);
    (Rect::from_center_size(inside(space, target), size), spans)
}

/// `Rect::clamp` panics where a small window leaves no room.
pub fn inside(space: Rect, at: Pos2) -> Pos2 {
    at.min(space.max).max(space.min)
}
