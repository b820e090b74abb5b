//! The last shot: its ray, the hit shape that the shooter saw, and the one that the server tested.

use crate::ui::font::BODY;
use crate::ui::hud::{ACCENT, DIM, HudPainter, SHADE, TEXT};
use crate::world::render::Projection;
use cinderkeep_engine::{Angle, Client, HitShape, Vec2};
use cinderkeep_sim::Cinderkeep;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, vec2};
use std::f32::consts::TAU;

const OUTLINE_CORNERS: u8 = 24;

/// The styles differ without their colours. Dashes are the widest, to show on top of an equal shape.
#[derive(Clone, Copy)]
enum LineStyle {
    Ray,
    Seen,
    Tested,
}

impl LineStyle {
    fn draw(self, painter: &HudPainter, path: &[Pos2]) {
        let styled = |extra_width: f32, colour| match self {
            Self::Ray => Shape::dashed_line(path, Stroke::new(1.5 + extra_width, colour), 2.0, 5.0),
            Self::Seen => vec![Shape::line(path.to_vec(), Stroke::new(2.0 + extra_width, colour))],
            Self::Tested => Shape::dashed_line(path, Stroke::new(4.0 + extra_width, colour), 6.0, 6.0),
        };
        let colour = match self {
            Self::Ray => TEXT,
            Self::Seen => Color32::from_rgb(0x5f, 0xe0, 0xff),
            Self::Tested => ACCENT,
        };
        painter.inner.extend(styled(2.0, Color32::BLACK).into_iter().chain(styled(0.0, colour)));
    }
}

pub fn draw(painter: &HudPainter, projection: Projection, client: &Client<Cinderkeep>) {
    let Some(shot) = client.last_shot() else { return };
    let place = |point: Vec2| painter.point(projection.to_pixels(point));
    LineStyle::Ray.draw(painter, &[shot.ray.origin, shot.ray.point_at(shot.ray.length)].map(place));
    for (line, shape) in [(LineStyle::Seen, Some(shot.seen)), (LineStyle::Tested, shot.tested)] {
        // Skip a shape that leaves the view: the server can send any size, and a huge outline means endless dashes.
        let shown = |outline: &Vec<Vec2>| outline.iter().all(|&point| projection.shows(point, 4.0));
        if let Some(outline) = shape.map(outline).filter(shown) {
            line.draw(painter, &outline.into_iter().map(place).collect::<Vec<_>>());
        }
    }
}

pub fn draw_legend(painter: &HudPainter, corner: Pos2, client: &Client<Cinderkeep>) {
    let height = BODY;
    let area = Rect::from_min_size(corner, vec2(460.0, 5.0 * height + 12.0));
    painter.fill_rounded(area, SHADE);
    let start = |row: u8| area.min + vec2(10.0, 6.0 + height * (f32::from(row) + 0.5));
    let write = |at, text: &str, colour| painter.text(at, Align2::LEFT_CENTER, text, colour);
    let compensated = client.info().is_some_and(|info| info.lag_compensation());
    let title = format!("Last shot · lag compensation {}", if compensated { "on" } else { "off" });
    write(start(0), &title, ACCENT);
    let shot = client.last_shot();
    let verdict = |shape: Option<HitShape>| match shot.zip(shape).map(|(shot, shape)| shape.cast(shot.ray)) {
        Some(Some(_)) => ": on the ray",
        Some(None) => ": off the ray",
        None => "",
    };
    for (row, line, name, shape) in [
        (1, LineStyle::Ray, "ray", None),
        (2, LineStyle::Seen, "shape the shooter saw", shot.map(|shot| shot.seen)),
        (3, LineStyle::Tested, "shape the server tested", shot.and_then(|shot| shot.tested)),
    ] {
        line.draw(painter, &[start(row), start(row) + vec2(31.0, 0.0)]);
        write(start(row) + vec2(42.0, 0.0), &format!("{name}{}", verdict(shape)), DIM);
    }
    let stats = client.stats();
    let lag = stats.round_trip + stats.input_buffer + stats.interpolation_delay;
    let reason = match client.info().filter(|info| compensated && lag > info.max_rewind) {
        Some(info) => format!(": lag is over {} ms", info.max_rewind.as_millis()),
        None => String::new(),
    };
    let summary = match shot.map(|shot| (shot.seen, shot.tested)) {
        Some((seen, Some(tested))) => {
            format!("{:.2} tiles apart{reason}", seen.centre().distance(tested.centre()))
        }
        Some((_, None)) => "No word from the server on this shot yet".into(),
        None => "Fire at someone".into(),
    };
    write(start(4), &summary, TEXT);
}

/// A closed outline. The sampled directions avoid the axes, along which a flat side has no single furthest point.
fn outline(shape: HitShape) -> Vec<Vec2> {
    let direction =
        |corner| Angle::from_radians(TAU * (f32::from(corner) + 0.5) / f32::from(OUTLINE_CORNERS));
    let mut points: Vec<_> =
        (0..=OUTLINE_CORNERS).map(|corner| shape.furthest_point(direction(corner))).collect();
    points.dedup();
    points
}
