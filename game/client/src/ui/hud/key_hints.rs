//! The key hints for a new player or a spectator.

use super::chat_field;
use super::gauges::{BARS_WIDTH, HEIGHT, SLOTS_WIDTH};
use super::margins::MARGIN;
use super::painter::HudPainter;
use super::style::{ACCENT, Span, TEXT};
use crate::ui::font::DOT;
use egui::{Align2, Pos2, Rect, pos2, vec2};

/// With less room between the bars and the weapons, the controls go above the weapons.
const LEAST_CONTROLS_WIDTH: f32 = 560.0;

/// `controls` are keys and what they do. They go above the bottom row if that `is_row_taken`, and above the minimap.
pub fn draw(painter: &HudPainter, controls: &[(String, &str)], is_row_taken: bool, minimap: Option<Rect>) {
    let unbroken = |text: &str| text.replace(' ', "\u{a0}");
    let spans = controls.iter().flat_map(|(keys, action)| {
        [
            Span::Words(unbroken(&format!("{keys} ")), ACCENT),
            Span::Words(unbroken(&format!("{action}  ")) + " ", TEXT),
        ]
    });
    let (spans, row) = (spans.collect::<Vec<_>>(), painter.screen().shrink(MARGIN));
    let between = row.width() - 2.0 * (BARS_WIDTH.max(SLOTS_WIDTH) + 2.0 * MARGIN);
    if controls.is_empty() {
        return;
    }
    let above_minimap = |at: Pos2| {
        minimap.filter(|it| it.x_range().contains(at.x)).map_or(at, |it| pos2(at.x, it.top() - 2.0 * DOT))
    };
    if between >= LEAST_CONTROLS_WIDTH && !is_row_taken {
        painter.paragraph(above_minimap(row.center_bottom()), Align2::CENTER_BOTTOM, between, &spans);
    } else {
        let at = above_minimap(row.right_bottom() - vec2(0.0, HEIGHT + 3.0 * DOT));
        let beside_chat = row.right() - chat_field(painter.screen(), false).right() - MARGIN;
        painter.paragraph(at, Align2::RIGHT_BOTTOM, beside_chat.max(BARS_WIDTH), &spans);
    }
}
