//! The HUD's colours, and text, icons and bars that can be read over anything.

use super::{art, names};
use crate::paint::{Pane, colour};
use crate::typeface::{self, BODY, DOT};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{PlayerId, Vec2};
use cinderkeep_sim::PlayerSession;
use egui_macroquad::egui::{
    self, Align2, Color32, FontId, Galley, Painter, Pos2, Rect, TextFormat, text::LayoutJob, vec2,
};
use std::sync::Arc;

pub const TEXT: Color32 = Color32::from_rgb(0xf2, 0xec, 0xe4);
pub const DIM: Color32 = Color32::from_rgb(0xa6, 0x9f, 0xb0);
pub const EMBER: Color32 = Color32::from_rgb(0xff, 0xb0, 0x42);
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x5a, 0x4f);
pub const HEALTHY: Color32 = Color32::from_rgb(0x8c, 0xd8, 0x5a);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(0x12, 0x10, 0x1c, 0xfb);
pub const INK: Color32 = Color32::from_rgb(0x0b, 0x0a, 0x12);
/// Edges, and the empty part of bars.
pub const IRON: Color32 = Color32::from_rgb(0x3c, 0x42, 0x58);
/// Behind what stays up during play, which shows through it.
pub const SHADE: Color32 = Color32::from_rgba_premultiplied(0x0b, 0x0a, 0x12, 0xcc);

const PADDING: egui::Vec2 = vec2(4.0 * DOT, DOT);
const ICON_GAP: f32 = 3.0 * DOT;
/// Holds the longest name and the longest chat line in the widest letters.
const MAX_ROWS: usize = 6;

/// A piece of a line.
#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Words(String, Color32),
    Name(String, PlayerId, Color32),
    /// Only in lines that do not wrap.
    Icon(Icon),
}

impl Span {
    pub fn new(text: &str, colour: Color32) -> Self {
        Self::Words(text.into(), colour)
    }

    pub fn player(session: &PlayerSession) -> Self {
        Self::Name(session.nickname.to_string(), session.player, readable(colour::of_session(session)))
    }
}

/// A colour of the world, lightened to be read as text.
pub fn readable(colour: colour::Colour) -> Color32 {
    let [red, green, blue, _] = colour::to_bytes(colour.lerp(colour::WHITE, 0.2));
    Color32::from_rgb(red, green, blue)
}

#[derive(Clone)]
pub struct Pen {
    pub painter: Painter,
    screen: Rect,
    text_size: f32,
}

impl Pen {
    /// Paints within `pane`, beneath the menus.
    pub fn new(context: &egui::Context, pane: Pane) -> Self {
        let point = |pixel: Vec2| (pixel / context.pixels_per_point()).to_array().into();
        let screen = Rect::from_min_max(point(pane.corner), point(pane.corner + pane.size));
        let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(screen);
        Self { painter, screen, text_size: BODY }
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
        let mut pen = self.clone();
        pen.painter.multiply_opacity(opacity);
        pen
    }

    /// For text and icons of one of the typeface's other sizes.
    pub fn sized(&self, text_size: f32) -> Self {
        Self { text_size, ..self.clone() }
    }

    pub fn text(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
        self.spans(at, anchor, &[Span::new(text, colour)])
    }

    /// One line with an outline.
    pub fn spans(&self, at: Pos2, anchor: Align2, spans: &[Span]) -> Rect {
        let line = self.line(spans);
        let area = anchor.anchor_size(at, line.size());
        let outline = self.lay_out(typeface::outline(self.text_size), f32::INFINITY, spans);
        self.painter.galley_with_override_text_color(area.min, outline, INK);
        self.write(area.min, line, spans);
        area
    }

    /// As many lines as it takes to stay within `width`, on a dark plate.
    pub fn paragraph(&self, at: Pos2, anchor: Align2, width: f32, spans: &[Span]) -> Rect {
        let lines = self.lay_out(FontId::proportional(self.text_size), width - 2.0 * PADDING.x, spans);
        let area = anchor.anchor_size(at, lines.size() + 2.0 * PADDING);
        self.plate(area, SHADE);
        self.write(area.min + PADDING, lines, spans);
        area
    }

    /// One line, for where it is dark already.
    pub fn plain(&self, at: Pos2, anchor: Align2, spans: &[Span]) -> Rect {
        let line = self.line(spans);
        let area = anchor.anchor_size(at, line.size());
        self.write(area.min, line, spans);
        area
    }

    /// One line on a dark plate.
    pub fn label(&self, at: Pos2, anchor: Align2, spans: &[Span]) -> Rect {
        self.paragraph(at, anchor, f32::INFINITY, spans)
    }

    pub fn width_of(&self, spans: &[Span]) -> f32 {
        self.line(spans).size().x
    }

    pub fn icon(&self, at: Pos2, anchor: Align2, icon: Icon, tint: Color32) {
        let area = anchor.anchor_size(at, self.icon_size(icon));
        self.painter.add(art::icon(self.painter.ctx(), icon, area, tint));
    }

    pub fn fill(&self, area: Rect, colour: Color32) {
        self.painter.rect_filled(art::snapped(self.painter.ctx(), area), 0, colour);
    }

    /// `area` without its four corner dots.
    pub fn plate(&self, area: Rect, colour: Color32) {
        let (area, lip) = (art::snapped(self.painter.ctx(), area), vec2(area.width() - 2.0 * DOT, DOT));
        self.fill(area.shrink2(vec2(0.0, DOT)), colour);
        for edge in [Align2::CENTER_TOP, Align2::CENTER_BOTTOM] {
            self.fill(edge.align_size_within_rect(lip, area), colour);
        }
    }

    /// A dark plate with a rim of `colour`, and an outline round that.
    pub fn rimmed(&self, area: Rect, colour: Color32) {
        self.plate(area.expand(DOT), INK);
        self.plate(area, colour);
        self.fill(area.shrink(DOT), INK.lerp_to_gamma(colour, 0.18));
    }

    /// `area` with an outline, filled from the left by each share in turn.
    pub fn bar(&self, area: Rect, shares: &[(f32, Color32)]) {
        let area = art::snapped(self.painter.ctx(), area);
        self.plate(area.expand(DOT), INK);
        self.fill(area, IRON);
        for &(share, colour) in shares.iter().filter(|(share, _)| *share > 0.0) {
            let filled = area.with_max_x(area.left() + (area.width() * share.min(1.0) / DOT).ceil() * DOT);
            self.fill(filled, colour);
            if area.height() >= 4.0 * DOT {
                self.fill(filled.with_max_y(area.top() + DOT), colour.lerp_to_gamma(Color32::WHITE, 0.5));
                self.fill(filled.with_min_y(area.bottom() - DOT), colour.lerp_to_gamma(INK, 0.35));
            }
        }
    }

    fn icon_size(&self, icon: Icon) -> egui::Vec2 {
        art::icon_size(self.painter.ctx(), icon) * self.text_size / BODY
    }

    fn line(&self, spans: &[Span]) -> Arc<Galley> {
        self.lay_out(FontId::proportional(self.text_size), f32::INFINITY, spans)
    }

    /// Each span is one section. An icon's is a space, with room for the icon before it.
    fn lay_out(&self, font: FontId, width: f32, spans: &[Span]) -> Arc<Galley> {
        let mut job = LayoutJob { break_on_newline: false, ..LayoutJob::default() };
        (job.wrap.max_width, job.wrap.max_rows) = (width, MAX_ROWS);
        for span in spans {
            let format = |colour: &Color32| TextFormat::simple(font.clone(), *colour);
            match span {
                Span::Words(text, colour) => job.append(text, 0.0, format(colour)),
                Span::Name(nickname, player, colour) => {
                    job.append(&names::shown(self.painter.ctx(), nickname, *player), 0.0, format(colour));
                }
                Span::Icon(icon) => {
                    let gap = if job.text.is_empty() { 0.0 } else { ICON_GAP };
                    job.append(" ", gap + self.icon_size(*icon).x, format(&TEXT));
                }
            }
        }
        self.painter.layout_job(job)
    }

    fn write(&self, corner: Pos2, line: Arc<Galley>, spans: &[Span]) {
        for (span, section) in spans.iter().zip(&line.job.sections) {
            let place = line.job.text[..section.byte_range.start].chars().count();
            if let (Span::Icon(icon), Some(space)) = (span, line.rows[0].glyphs.get(place)) {
                let at = corner + vec2(space.pos.x, self.text_size / 2.0);
                self.icon(at, Align2::RIGHT_CENTER, *icon, Color32::WHITE);
            }
        }
        self.painter.galley(corner, line, TEXT);
    }
}
