//! The warning that the player is about to lose their seat, or has. It is drawn over the rest of the HUD.

use super::painter::HudPainter;
use super::style::{ACCENT, Span, TEXT};
use crate::ui::font::{DOT, HEADING};
use egui::{Align2, vec2};

const WIDTH: f32 = 640.0;

pub struct Alert {
    pub headline: &'static str,
    pub detail: String,
}

pub fn draw(painter: &HudPainter, alert: &Alert) {
    let at = painter.screen().lerp_inside(vec2(0.5, 0.62));
    let headline = painter.sized(HEADING).label(at, Align2::CENTER_TOP, &[Span::new(alert.headline, ACCENT)]);
    let (below, width) =
        (headline.center_bottom() + vec2(0.0, DOT), WIDTH.min(painter.screen().width() - HEADING));
    painter.paragraph(below, Align2::CENTER_TOP, width, &[Span::new(&alert.detail, TEXT)]);
}
