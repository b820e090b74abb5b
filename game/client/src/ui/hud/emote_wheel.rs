//! The wheel of emotes and team pings.

use super::markers::callout_label;
use super::painter::HudPainter;
use super::style::{ACCENT, DIM, IRON, Span};
use crate::ui::font::{BODY, DOT};
use cinderkeep_engine::{Angle, Vec2};
use cinderkeep_sim::control::CalloutKind;
use egui::{Align2, Rect, vec2};

const RADII: egui::Vec2 = vec2(190.0, 130.0);
const CELL: egui::Vec2 = vec2(136.0, BODY + 8.0 * DOT);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EmoteWheel {
    /// Only a player who has a side can ping.
    pub has_pings: bool,
    pub selected: Option<CalloutKind>,
}

impl EmoteWheel {
    /// Each choice with its direction. Emotes are straight up, down and to the sides, and pings between them.
    fn choices(self) -> impl Iterator<Item = (CalloutKind, Vec2)> {
        let ring = |kinds: [CalloutKind; 4], first_turns: f32| {
            (0..4_u8).map(move |at| {
                (kinds[usize::from(at)], Angle::from_turns(first_turns + f32::from(at) / 4.0).direction())
            })
        };
        ring(CalloutKind::EMOTES, 0.75).chain(ring(CalloutKind::PINGS, 0.875).filter(move |_| self.has_pings))
    }

    pub fn choice_toward(self, direction: Vec2) -> Option<CalloutKind> {
        self.choices()
            .max_by(|first, second| first.1.dot(direction).total_cmp(&second.1.dot(direction)))
            .map(|it| it.0)
    }

    pub fn draw(self, painter: &HudPainter) {
        let centre = painter.screen().center();
        for (kind, direction) in self.choices() {
            let area = Rect::from_center_size(centre + vec2(direction.x, direction.y) * RADII, CELL);
            let (text, colour) = callout_label(kind);
            let (area, border) =
                if self.selected == Some(kind) { (area.expand(2.0 * DOT), ACCENT) } else { (area, IRON) };
            painter.boxed(area, border, &[Span::new(text, colour)]);
        }
        let hint = match self.selected {
            None => "Aim at one",
            Some(kind) if kind.is_ping() => "Let go to ping",
            Some(_) => "Let go to say it",
        };
        painter.label(centre, Align2::CENTER_CENTER, &[Span::new(hint, DIM)]);
    }
}
