//! The panel under the net graph: the fields that cost the most of what the client receives.

use crate::ui::hud::{ACCENT, DIM, HudPainter, SHADE, Span, TEXT};
use cinderkeep_engine::Client;
use cinderkeep_engine::diagnostics::BandwidthUse;
use cinderkeep_sim::Cinderkeep;
use egui::{Align2, Rect, Vec2, pos2, vec2};
use std::time::Duration;

const LINES: usize = 5;
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct BandwidthPanel {
    elapsed: Duration,
    /// From the last whole interval, in bytes a second.
    lines: Vec<BandwidthUse>,
}

impl BandwidthPanel {
    /// In points.
    pub const SIZE: Vec2 = vec2(super::NetGraph::SIZE.x, 12.0 + 22.0 * (LINES + 1) as f32);

    /// Call it every frame. The client counts only while the panel is shown.
    pub fn record(&mut self, client: &mut Client<Cinderkeep>, is_shown: bool, elapsed: Duration) {
        self.elapsed += elapsed;
        if !is_shown {
            *self = Self::default();
        } else if self.elapsed >= INTERVAL {
            let seconds = std::mem::take(&mut self.elapsed).as_secs_f64();
            self.lines = client.bandwidth();
            self.lines.iter_mut().for_each(|it| it.bytes /= seconds);
            client.profile_bandwidth(false);
        }
        client.profile_bandwidth(is_shown);
    }

    pub fn draw(&self, painter: &HudPainter, area: Rect) {
        painter.fill_rounded(area, SHADE);
        let area = area.shrink2(vec2(10.0, 6.0));
        let write = |row: usize, name: Span, value: Span| {
            let y = area.top() + area.height() * (row as f32 + 0.5) / (LINES + 1) as f32;
            painter.plain(pos2(area.left(), y), Align2::LEFT_CENTER, &[name]);
            painter.plain(pos2(area.right(), y), Align2::RIGHT_CENTER, &[value]);
        };
        write(0, Span::new("Down, by field", ACCENT), Span::new("B/s", DIM));
        for (row, line) in (1..=LINES).zip(&self.lines) {
            let name = format!("{} {}", line.type_name, line.field);
            write(row, Span::Words(name, DIM), Span::Words(format!("{:.0}", line.bytes), TEXT));
        }
    }
}
