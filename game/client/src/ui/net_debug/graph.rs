//! The net graph: a value and a scrolling plot for each measure.

use super::history::{METRICS, NetGraph, SAMPLES};
use crate::ui::font::BODY;
use crate::ui::hud::{ACCENT, DIM, HudPainter, SHADE, TEXT};
use egui::{Align2, Color32, FontId, Mesh, Rect, Vec2, pos2, vec2};

const NAME_AND_VALUE_WIDTH: f32 = 176.0;
const UNIT_WIDTH: f32 = 60.0;
const SCALE_WIDTH: f32 = 52.0;

impl NetGraph {
    /// In points. It can be drawn smaller.
    pub const SIZE: Vec2 = vec2(460.0, 298.0);

    /// All plots are one unsmoothed mesh, and text has no outline: software GL pays for every triangle.
    pub fn draw(&self, painter: &HudPainter, area: Rect, path: Option<&str>) {
        painter.fill_rounded(area, SHADE);
        let area = area.shrink2(vec2(10.0, 6.0));
        let height = area.height() / (METRICS.len() + 1) as f32;
        let (values_end, plots_end) = (area.left() + NAME_AND_VALUE_WIDTH, area.right() - SCALE_WIDTH);
        let plots_start = values_end + UNIT_WIDTH;
        let write = |x: f32, row: usize, anchor, text: &str, colour| {
            let at = pos2(x, area.top() + height * (row as f32 + 0.5));
            painter.inner.text(at, anchor, text, FontId::proportional(BODY), colour);
        };
        write(
            area.left(),
            0,
            Align2::LEFT_CENTER,
            &path.map_or("Network".into(), |path| format!("Network: {path}")),
            ACCENT,
        );
        write(plots_start, 0, Align2::LEFT_CENTER, "last 10 s", DIM);
        write(area.right(), 0, Align2::RIGHT_CENTER, "top", DIM);
        let mut plots = Mesh::default();
        for (index, metric) in METRICS.iter().enumerate() {
            let (row, values) = (index + 1, || self.values(index));
            let current = format!("{:.*}", metric.decimals, values().next().unwrap_or_default());
            let scale = round_up(values().fold(metric.least_scale, f32::max));
            write(area.left(), row, Align2::LEFT_CENTER, metric.name, DIM);
            write(values_end, row, Align2::RIGHT_CENTER, &current, TEXT);
            write(values_end + 8.0, row, Align2::LEFT_CENTER, metric.unit, DIM);
            write(area.right(), row, Align2::RIGHT_CENTER, &scale.to_string(), DIM);
            let top = area.top() + height * row as f32;
            let plot = Rect::from_x_y_ranges(plots_start..=plots_end, top + 2.0..=top + height - 1.0);
            add_plot(&mut plots, plot, values().map(|value| value / scale));
        }
        painter.inner.add(plots);
    }
}

/// Fills `area` from the right, up to each of `shares` of its height.
fn add_plot(mesh: &mut Mesh, area: Rect, shares: impl Iterator<Item = f32>) {
    mesh.add_colored_rect(area, Color32::from_rgb(0x26, 0x22, 0x33));
    for (age, share) in shares.enumerate() {
        let x = area.right() - area.width() * age as f32 / (SAMPLES - 1) as f32;
        let first = mesh.vertices.len() as u32;
        mesh.colored_vertex(pos2(x, area.bottom()), ACCENT);
        mesh.colored_vertex(pos2(x, area.bottom() - area.height() * share), ACCENT);
        if age > 0 {
            mesh.add_triangle(first - 2, first - 1, first);
            mesh.add_triangle(first - 1, first + 1, first);
        }
    }
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_up(value: f32) -> f32 {
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10_u32.pow(power)) as f32));
    steps.find(|&step| step >= value).unwrap_or(value)
}
