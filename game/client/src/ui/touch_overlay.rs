//! Draws the touch controls.

use super::font::{BODY, DOT};
use super::hud::{ACCENT, SHADE, TEXT};
use crate::input::{TouchControls, TouchMode, TouchStick};
use cinderkeep_engine::Vec2;
use egui::{Align2, Color32, FontId, Id, LayerId, Order, Pos2, Rect, Stroke, StrokeKind};

/// They lie over the game, so they stay faint until they are touched.
const IDLE_OPACITY: f32 = 0.45;

pub fn draw(context: &egui::Context, touch: &TouchControls) {
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("touch")));
    let point = |pixel: Vec2| Pos2::from((pixel / context.pixels_per_point()).round().to_array());
    let colours = |is_held| -> [Color32; 2] {
        if is_held { [SHADE, ACCENT] } else { [SHADE, TEXT].map(|it| it.gamma_multiply(IDLE_OPACITY)) }
    };
    for &button in touch.buttons() {
        let ((centre, size), [fill, line]) = (touch.layout.button(button), colours(touch.is_held(button)));
        let area = Rect::from_min_max(point(centre - size / 2.0), point(centre + size / 2.0));
        painter.rect(area, 0, fill, Stroke::new(DOT, line), StrokeKind::Inside);
        painter.text(area.center(), Align2::CENTER_CENTER, button.label(), FontId::proportional(BODY), TEXT);
    }
    let radius = touch.layout.unit() / context.pixels_per_point();
    for stick in [TouchStick::Move, TouchStick::Aim].into_iter().filter(|_| touch.mode == TouchMode::All) {
        let (held, rest) = (touch.stick(stick), (touch.layout.rest_of(stick), Vec2::ZERO));
        let ((centre, push), [fill, line]) = (held.unwrap_or(rest), colours(held.is_some()));
        painter.circle_stroke(point(centre), radius, Stroke::new(DOT, line));
        painter.circle(
            point(centre + push * touch.layout.unit()),
            0.45 * radius,
            fill,
            Stroke::new(DOT, line),
        );
    }
}
