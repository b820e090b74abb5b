//! The HUD's colours, and text that can be read over anything.

use crate::paint::{Pane, colour};
use cinderkeep_engine::{PlayerId, Vec2};
use egui_macroquad::egui::{
    self, Align2, Color32, FontId, Galley, Painter, Pos2, Rect, text::LayoutJob, vec2,
};
use std::sync::Arc;

pub const TEXT: Color32 = Color32::from_rgb(0xf2, 0xec, 0xe4);
pub const DIM: Color32 = Color32::from_rgb(0xa6, 0x9f, 0xb0);
pub const EMBER: Color32 = Color32::from_rgb(0xff, 0xa2, 0x3e);
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x5a, 0x4f);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(0x0e, 0x0c, 0x15, 0xfb);

/// A piece of a line, in one colour.
#[derive(Clone)]
pub struct Span {
    text: String,
    colour: Color32,
}

impl Span {
    pub fn new(text: &str, colour: Color32) -> Self {
        Self { text: text.into(), colour }
    }

    pub fn player(nickname: &str, player: PlayerId) -> Self {
        let [red, green, blue, _] = colour::to_bytes(colour::of_player(player).lerp(colour::WHITE, 0.2));
        Self::new(nickname, Color32::from_rgb(red, green, blue))
    }
}

pub struct Pen {
    pub painter: Painter,
    screen: Rect,
}

impl Pen {
    /// Paints within `pane`, beneath the menus.
    pub fn new(context: &egui::Context, pane: Pane) -> Self {
        let point = |pixel: Vec2| (pixel / context.pixels_per_point()).to_array().into();
        let screen = Rect::from_min_max(point(pane.corner), point(pane.corner + pane.size));
        Self { painter: context.layer_painter(egui::LayerId::background()).with_clip_rect(screen), screen }
    }

    /// The pane, in points.
    pub fn screen(&self) -> Rect {
        self.screen
    }

    /// The place in points of one of the pane's physical pixels.
    pub fn point(&self, pixel: Vec2) -> Pos2 {
        self.screen.min + (pixel / self.painter.ctx().pixels_per_point()).to_array().into()
    }

    pub fn faded(&self, opacity: f32) -> Self {
        let mut painter = self.painter.clone();
        painter.multiply_opacity(opacity);
        Self { painter, ..*self }
    }

    pub fn within(&self, area: Rect) -> Self {
        Self { painter: self.painter.with_clip_rect(area), ..*self }
    }

    pub fn text(&self, at: Pos2, anchor: Align2, size: f32, text: &str, colour: Color32) -> Rect {
        self.spans(at, anchor, size, &[Span::new(text, colour)])
    }

    /// One line with a shadow.
    pub fn spans(&self, at: Pos2, anchor: Align2, size: f32, spans: &[Span]) -> Rect {
        self.wrapped(at, anchor, size, f32::INFINITY, spans)
    }

    /// As many lines as it takes to stay within `width`.
    pub fn wrapped(&self, at: Pos2, anchor: Align2, size: f32, width: f32, spans: &[Span]) -> Rect {
        let line = self.lay_out(size, width, spans);
        let area = anchor.anchor_size(at, line.size());
        self.painter.galley_with_override_text_color(area.min + vec2(1.0, 1.0), line.clone(), Color32::BLACK);
        self.painter.galley(area.min, line, TEXT);
        area
    }

    /// One line on a dark plate.
    pub fn label(&self, at: Pos2, anchor: Align2, size: f32, spans: &[Span]) -> Rect {
        let line = self.lay_out(size, f32::INFINITY, spans);
        let padding = vec2(0.6, 0.25) * size;
        let area = anchor.anchor_size(at, line.size() + 2.0 * padding);
        self.painter.rect_filled(area, 4, PANEL.gamma_multiply(0.8));
        self.painter.galley(area.min + padding, line, TEXT);
        area
    }

    /// `area`, filled from the left by `share`.
    pub fn bar(&self, area: Rect, share: f32, colour: Color32) {
        self.painter.rect_filled(area.expand(1.5), 3, Color32::from_black_alpha(220));
        self.painter.rect_filled(area, 2, colour.gamma_multiply(0.15));
        if share > 0.0 {
            self.painter.rect_filled(area.with_max_x(area.left() + area.width() * share.min(1.0)), 2, colour);
        }
    }

    fn lay_out(&self, size: f32, width: f32, spans: &[Span]) -> Arc<Galley> {
        let mut job = LayoutJob { break_on_newline: false, ..LayoutJob::default() };
        job.wrap.max_width = width;
        for span in spans {
            job.append(&span.text, 0.0, egui::TextFormat::simple(FontId::monospace(size), span.colour));
        }
        self.painter.layout_job(job)
    }
}
