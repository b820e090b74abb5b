//! The training course's instruction, which takes the clock's place.

use super::margins::MARGIN;
use super::painter::HudPainter;
use super::style::{ACCENT, DIM, Span, TEXT};
use crate::ui::font::{DOT, HEADING};
use egui::{Align2, vec2};

pub struct TrainingStep {
    pub keys: String,
    pub instruction: &'static str,
    /// How far the player is, and how to leave.
    pub footer: String,
}

pub fn draw(painter: &HudPainter, step: &TrainingStep) {
    let (top, width) =
        (painter.screen().lerp_inside(vec2(0.5, 0.08)), painter.screen().width() - 2.0 * MARGIN);
    let keys = painter.sized(HEADING).label(top, Align2::CENTER_TOP, &[Span::new(&step.keys, ACCENT)]);
    let line = [Span::new(step.instruction, TEXT)];
    let above = painter.paragraph(keys.center_bottom() + vec2(0.0, DOT), Align2::CENTER_TOP, width, &line);
    painter.label_below(above, &[Span::new(&step.footer, DIM)]);
}
