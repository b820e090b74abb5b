use super::shapes;
use crate::ui::font::{DOT, HEADING};
use crate::ui::hud::{self, ACCENT};
use egui::{Align2, Color32, FontId, Painter, Rect, Vec2, vec2};

/// In a smaller window a page is cut off instead of being squeezed. In points.
const MIN_SIZE: Vec2 = vec2(800.0, 600.0);
const MARGIN: f32 = 24.0;
const HEADER: f32 = HEADING + 6.0 * DOT;

/// Dims the window and draws a centred panel. Returns the area under the heading, which is `size` if that fits.
pub fn draw_panel(painter: &Painter, heading: &str, size: Vec2) -> Rect {
    let screen = painter.ctx().screen_rect();
    let size = (size + vec2(2.0 * MARGIN, 2.0 * MARGIN + HEADER)).min(screen.size().max(MIN_SIZE));
    let corner = ((screen.size() - size) / (2.0 * DOT)).round() * DOT;
    let frame = Rect::from_min_size(corner.to_pos2(), size);
    painter.rect_filled(screen, 0, Color32::from_black_alpha(110));
    painter.add(hud::art::panel(painter.ctx(), frame));
    let inside = frame.shrink(MARGIN);
    for (drop, colour) in [(0.0, shapes::INK), (-2.0 * DOT, ACCENT)] {
        let at = inside.center_top() + vec2(0.0, drop);
        painter.text(at, Align2::CENTER_TOP, heading, FontId::proportional(HEADING), colour);
    }
    let rule = Rect::from_min_size(inside.min + vec2(0.0, HEADING), vec2(inside.width(), DOT));
    painter.rect_filled(rule, 0, shapes::IRON);
    inside.with_min_y(inside.top() + HEADER)
}
