//! Shapes in tile units. Round ones get few corners, since software GL pays for every triangle.

use super::{Canvas, Colour, colour};
use cinderkeep_engine::Vec2;
use std::f32::consts::TAU;

const MAX_CORNERS: usize = 24;
const OUTLINE_TILES: f32 = 0.04;

impl Canvas {
    pub fn rect(&mut self, min: Vec2, max: Vec2, colour: Colour) {
        self.shaded_rect(min, max, |_| colour);
    }

    /// A rectangle on whole pixels, with the colour that `shade` gives each corner.
    pub fn shaded_rect(&mut self, min: Vec2, max: Vec2, shade: impl Fn(Vec2) -> Colour) {
        let vertices = corners(min, max).map(|at| (self.projection().to_pixels(at).round(), shade(at)));
        self.add(vertices, [0, 1, 2, 0, 2, 3]);
    }

    /// A convex polygon with hard edges.
    pub fn facet(&mut self, points: &[Vec2], colour: Colour) {
        let projection = self.projection();
        let fan = (2..points.len() as u16).flat_map(|at| [0, at - 1, at]);
        self.add(points.iter().map(|&point| (projection.to_pixels(point), colour)), fan);
    }

    /// A convex polygon, clockwise on the screen, whose edge fades over a pixel or into an outline.
    pub fn polygon(&mut self, points: &[Vec2], colour: Colour) {
        let (projection, count) = (self.projection(), points.len());
        let (rim, rim_pixels) = match self.inking {
            true => (colour::INK, OUTLINE_TILES * projection.tile_pixels()),
            false => (Colour::ZERO, 0.6),
        };
        let vertices = (0..count).flat_map(|at| {
            let arriving = (points[at] - points[(at + count - 1) % count]).normalize_or_zero();
            let leaving = (points[(at + 1) % count] - points[at]).normalize_or_zero();
            let outward = -(arriving + leaving).normalize_or_zero().perp();
            let pixel = projection.to_pixels(points[at]);
            [(pixel - outward * 0.3, colour), (pixel + outward * rim_pixels, rim)]
        });
        let fan = (2..count as u16).flat_map(|at| [0, 2 * at - 2, 2 * at]);
        self.add(vertices, fan.chain(bands(count as u16, 2)));
    }

    pub fn ellipse(&mut self, centre: Vec2, radii: Vec2, colour: Colour) {
        let count = self.corners_for(radii.max_element());
        let mut points = [centre; MAX_CORNERS];
        points.iter_mut().zip(spokes(count)).for_each(|(point, spoke)| *point += spoke * radii);
        self.polygon(&points[..count], colour);
    }

    /// A line with round ends.
    pub fn capsule(&mut self, from: Vec2, to: Vec2, radius: f32, colour: Colour) {
        let side = (to - from).normalize_or(Vec2::X).perp() * radius;
        let half = self.corners_for(radius) / 2;
        let mut points = [Vec2::ZERO; MAX_CORNERS + 2];
        for (at, spoke) in spokes(2 * half).take(half + 1).enumerate() {
            points[at] = from + spoke.rotate(side);
            points[half + 1 + at] = to - spoke.rotate(side);
        }
        self.polygon(&points[..2 * half + 2], colour);
    }

    /// A line with square ends.
    pub fn bar(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        let side = (to - from).normalize_or(Vec2::X).perp() * width / 2.0;
        self.polygon(&[from - side, to - side, to + side, from + side], colour);
    }

    /// A line that fades toward its sides and its `tail`.
    pub fn streak(&mut self, tail: Vec2, head: Vec2, width: f32, colour: Colour) {
        let (side, projection) = ((head - tail).normalize_or_zero().perp() * width, self.projection());
        let across =
            |end: Vec2, colour| [(end - side, Colour::ZERO), (end, colour), (end + side, Colour::ZERO)];
        let vertices = across(tail, colour * 0.15).into_iter().chain(across(head, colour));
        let triangles = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4];
        self.add(vertices.map(|(point, colour)| (projection.to_pixels(point), colour)), triangles);
    }

    /// A disc that fades from its centre to nothing.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        const SPOKES: u16 = 10;
        let projection = self.projection();
        let rim =
            spokes(SPOKES.into()).map(|spoke| (projection.to_pixels(centre + spoke * radius), Colour::ZERO));
        let fan = (0..SPOKES).flat_map(|at| [SPOKES, at, (at + 1) % SPOKES]);
        self.add(rim.chain([(projection.to_pixels(centre), colour)]), fan);
    }

    /// Circles of growing radii, with a gradient from the colour of each to that of the next.
    pub fn rings<const N: usize>(&mut self, centre: Vec2, rings: [(f32, Colour); N]) {
        let (projection, count) = (self.projection(), self.corners_for(rings[N - 1].0));
        let along = |spoke: Vec2| {
            rings.map(|(radius, colour)| (projection.to_pixels(centre + spoke * radius), colour))
        };
        self.add(spokes(count).flat_map(along), bands(count as u16, N as u16));
    }

    /// Tints the window's edges, fading over `depth` tiles.
    pub fn vignette(&mut self, depth: f32, colour: Colour) {
        let (window, inset) = (self.projection().window(), depth * self.projection().tile_pixels());
        let pairs = corners(Vec2::ZERO, window).into_iter().zip(corners(Vec2::splat(inset), window - inset));
        self.add(pairs.flat_map(|(outer, inner)| [(inner, Colour::ZERO), (outer, colour)]), bands(4, 2));
    }

    /// Enough to stay within half a pixel of a circle.
    fn corners_for(&self, radius: f32) -> usize {
        ((3.3 * (radius * self.projection().tile_pixels()).sqrt()).ceil() as usize).clamp(6, MAX_CORNERS)
    }
}

fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// Unit vectors, evenly around a circle.
fn spokes(count: usize) -> impl Iterator<Item = Vec2> {
    let step = Vec2::from_angle(TAU / count as f32);
    std::iter::successors(Some(Vec2::X), move |spoke| Some(step.rotate(*spoke))).take(count)
}

/// The triangles between closed loops, whose vertices are stored spoke by spoke.
fn bands(spokes: u16, loops: u16) -> impl Iterator<Item = u16> {
    (0..spokes).flat_map(move |spoke| {
        (1..loops).flat_map(move |outer| {
            let [this, next] = [spoke, (spoke + 1) % spokes].map(|spoke| spoke * loops + outer);
            [this - 1, this, next, this - 1, next, next - 1]
        })
    })
}
