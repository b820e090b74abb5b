//! Draws text, icons and bars that stay readable over any background.

use super::style::{INK, IRON, SHADE, Span, TEXT};
use super::{art, names};
use crate::ui::font::{self, BODY, DOT};
use crate::world::render::Viewport;
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::Vec2;
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, TextFormat, text::LayoutJob, vec2};
use std::sync::Arc;

const FADE_DISTANCE: f32 = 10.0 * DOT;
const FADED_OPACITY: f32 = 0.4;
const PADDING: egui::Vec2 = vec2(4.0 * DOT, DOT);
const ICON_GAP: f32 = 3.0 * DOT;
/// Enough for the longest name and the longest chat line in the widest letters.
const MAX_ROWS: usize = 6;

#[derive(Clone)]
pub struct HudPainter {
    pub inner: Painter,
    screen: Rect,
    text_size: f32,
    /// Characters' positions. A panel fades while one is behind it.
    characters: Arc<[Pos2]>,
}

impl HudPainter {
    /// Paints within `viewport`, beneath the menus.
    pub fn new(context: &egui::Context, viewport: Viewport) -> Self {
        let point = |pixel: Vec2| (pixel / context.pixels_per_point()).to_array().into();
        let screen = Rect::from_min_max(point(viewport.corner), point(viewport.corner + viewport.size));
        let inner = context.layer_painter(egui::LayerId::background()).with_clip_rect(screen);
        Self { inner, screen, text_size: BODY, characters: Arc::default() }
    }

    pub fn ctx(&self) -> &egui::Context {
        self.inner.ctx()
    }

    /// The viewport, in points.
    pub fn screen(&self) -> Rect {
        self.screen
    }

    /// Converts a physical pixel of the viewport to points.
    pub fn point(&self, pixel: Vec2) -> Pos2 {
        self.screen.min + (pixel / self.ctx().pixels_per_point()).to_array().into()
    }

    /// A painter that lays things out in a part of the viewport.
    pub fn within(&self, screen: Rect) -> Self {
        Self { screen, ..self.clone() }
    }

    pub fn faded(&self, opacity: f32) -> Self {
        let mut painter = self.clone();
        painter.inner.multiply_opacity(opacity);
        painter
    }

    pub fn fading(&self, characters: impl Iterator<Item = Pos2>) -> Self {
        Self { characters: characters.collect(), ..self.clone() }
    }

    /// A painter for `area`, which fades as a character passed to [`Self::fading`] goes behind it.
    pub fn over(&self, area: Rect) -> Self {
        let nearest =
            self.characters.iter().map(|&it| area.distance_to_pos(it)).fold(FADE_DISTANCE, f32::min);
        self.faded(egui::lerp(FADED_OPACITY..=1.0, nearest / FADE_DISTANCE))
    }

    /// A painter for text and icons of another of the font's sizes.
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
        let outline = self.lay_out(font::outline(self.text_size), f32::INFINITY, spans);
        self.inner.galley_with_override_text_color(area.min, outline, INK);
        font::outline_other_fonts(&self.inner, area.min, &line, INK);
        self.write(area.min, line, spans);
        area
    }

    /// As many lines as it takes to stay within `width`, on a dark panel.
    pub fn paragraph(&self, at: Pos2, anchor: Align2, width: f32, spans: &[Span]) -> Rect {
        let lines = self.wrapped(width, spans);
        let area = anchor.anchor_size(at, lines.size() + 2.0 * PADDING);
        let painter = self.over(area);
        painter.fill_rounded(area, SHADE);
        painter.write(area.min + PADDING, lines, spans);
        area
    }

    pub fn paragraph_height(&self, width: f32, spans: &[Span]) -> f32 {
        self.wrapped(width, spans).size().y + 2.0 * PADDING.y
    }

    /// One line with no outline or background, for use on a panel.
    pub fn plain(&self, at: Pos2, anchor: Align2, spans: &[Span]) -> Rect {
        let line = self.line(spans);
        let area = anchor.anchor_size(at, line.size());
        self.write(area.min, line, spans);
        area
    }

    /// One line on a dark panel.
    pub fn label(&self, at: Pos2, anchor: Align2, spans: &[Span]) -> Rect {
        self.paragraph(at, anchor, f32::INFINITY, spans)
    }

    /// A label just under `above`.
    pub fn label_below(&self, above: Rect, spans: &[Span]) -> Rect {
        self.label(above.center_bottom() + vec2(0.0, DOT), Align2::CENTER_TOP, spans)
    }

    /// One line in the middle of a [`bordered`](Self::bordered) panel.
    pub fn boxed(&self, area: Rect, border: Color32, spans: &[Span]) {
        self.bordered(area, border);
        self.plain(area.center(), Align2::CENTER_CENTER, spans);
    }

    /// Draws an empty framed panel in the middle, raised above `floor` as far as it can be. Returns its area.
    pub fn centred_panel(&self, size: egui::Vec2, floor: f32) -> Rect {
        let mut centre = self.screen.center();
        centre.y = centre.y.min(floor - size.y / 2.0).max(self.screen.top() + size.y / 2.0);
        let panel = art::snapped(self.ctx(), Rect::from_center_size(centre, size));
        self.inner.add(art::panel(self.ctx(), panel));
        panel
    }

    pub fn width_of(&self, spans: &[Span]) -> f32 {
        self.line(spans).size().x
    }

    pub fn icon(&self, at: Pos2, anchor: Align2, icon: Icon, tint: Color32) {
        let area = anchor.anchor_size(at, self.icon_size(icon));
        self.inner.add(art::icon(self.ctx(), icon, area, tint));
    }

    pub fn fill(&self, area: Rect, colour: Color32) {
        self.inner.rect_filled(art::snapped(self.ctx(), area), 0, colour);
    }

    /// Fills `area`, except for its four corner dots.
    pub fn fill_rounded(&self, area: Rect, colour: Color32) {
        let (area, lip) = (art::snapped(self.ctx(), area), vec2(area.width() - 2.0 * DOT, DOT));
        self.fill(area.shrink2(vec2(0.0, DOT)), colour);
        for edge in [Align2::CENTER_TOP, Align2::CENTER_BOTTOM] {
            self.fill(edge.align_size_within_rect(lip, area), colour);
        }
    }

    /// A dark panel with a border of `colour`.
    pub fn bordered(&self, area: Rect, colour: Color32) {
        let area = art::snapped(self.ctx(), area);
        self.fill_rounded(area.expand(DOT), INK.lerp_to_gamma(colour, 0.15).gamma_multiply(0.92));
        self.inner.rect_stroke(area, 0, (DOT, colour), egui::StrokeKind::Inside);
    }

    /// `area` with an outline, filled from the left by each share in turn.
    pub fn bar(&self, area: Rect, shares: &[(f32, Color32)]) {
        let area = art::snapped(self.ctx(), area);
        self.fill_rounded(area.expand(DOT), INK);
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
        art::icon_size(self.ctx(), icon) * self.text_size / BODY
    }

    fn line(&self, spans: &[Span]) -> Arc<Galley> {
        self.lay_out(FontId::proportional(self.text_size), f32::INFINITY, spans)
    }

    fn wrapped(&self, width: f32, spans: &[Span]) -> Arc<Galley> {
        self.lay_out(FontId::proportional(self.text_size), width - 2.0 * PADDING.x, spans)
    }

    /// Each span becomes one egui section. An icon is laid out as a space, with room for the icon before it.
    fn lay_out(&self, font: FontId, width: f32, spans: &[Span]) -> Arc<Galley> {
        let mut job = LayoutJob { break_on_newline: false, ..LayoutJob::default() };
        (job.wrap.max_width, job.wrap.max_rows) = (width, MAX_ROWS);
        for span in spans {
            let format = |colour: &Color32| TextFormat::simple(font.clone(), *colour);
            match span {
                Span::Words(text, colour) => job.append(text, 0.0, format(colour)),
                Span::Name(nickname, player, colour) => {
                    job.append(&names::shown(self.ctx(), nickname, *player), 0.0, format(colour));
                }
                Span::Icon(icon) => {
                    let gap = if job.text.is_empty() { 0.0 } else { ICON_GAP };
                    job.append(" ", gap + self.icon_size(*icon).x, format(&TEXT));
                }
            }
        }
        self.inner.layout_job(job)
    }

    fn write(&self, corner: Pos2, line: Arc<Galley>, spans: &[Span]) {
        for (span, section) in spans.iter().zip(&line.job.sections) {
            let place = line.job.text[..section.byte_range.start].chars().count();
            if let (Span::Icon(icon), Some(space)) = (span, line.rows[0].glyphs.get(place)) {
                let at = corner + vec2(space.pos.x, self.text_size / 2.0);
                self.icon(at, Align2::RIGHT_CENTER, *icon, Color32::WHITE);
            }
        }
        self.inner.galley(corner, line, TEXT);
    }
}
