//! What the player must know about their seat, drawn over everything else.

use super::ink::{EMBER, Span, TEXT};
use super::pen::Pen;
use crate::typeface::{DOT, HEADING};
use egui::{Align2, vec2};

const WIDTH: f32 = 640.0;

pub struct Alert {
    pub headline: &'static str,
    pub detail: String,
}

pub fn draw(pen: &Pen, alert: &Alert) {
    let at = pen.screen().lerp_inside(vec2(0.5, 0.62));
    let headline = pen.sized(HEADING).label(at, Align2::CENTER_TOP, &[Span::new(alert.headline, EMBER)]);
    let (below, width) =
        (headline.center_bottom() + vec2(0.0, DOT), WIDTH.min(pen.screen().width() - HEADING));
    pen.paragraph(below, Align2::CENTER_TOP, width, &[Span::new(&alert.detail, TEXT)]);
}
