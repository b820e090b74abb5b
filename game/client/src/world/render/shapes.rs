//! Shapes in tile units. Round ones get few corners, since software GL pays for every triangle.

use super::{Canvas, Colour};
use cinderkeep_engine::Vec2;
use std::f32::consts::TAU;

impl Canvas {
    /// A disc that fades from its centre to nothing.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        const SPOKES: u16 = 10;
        let projection = self.projection();
        let step = Vec2::from_angle(TAU / f32::from(SPOKES));
        let spokes =
            std::iter::successors(Some(Vec2::X), |spoke| Some(step.rotate(*spoke))).take(SPOKES.into());
        let rim = spokes.map(|spoke| (projection.to_pixels(centre + spoke * radius), Colour::ZERO));
        let fan = (0..SPOKES).flat_map(|at| [SPOKES, at, (at + 1) % SPOKES]);
        self.add(rim.chain([(projection.to_pixels(centre), colour)]), fan);
    }

    /// Covers the whole viewport.
    pub fn fill(&mut self, colour: Colour) {
        self.fill_between(Vec2::ZERO, self.projection().window(), colour);
    }

    /// In pixels.
    pub fn fill_between(&mut self, min: Vec2, max: Vec2, colour: Colour) {
        self.add(corners(min, max).map(|it| (it, colour)), [0, 1, 2, 0, 2, 3]);
    }

    /// Tints the window's edges, fading over `depth` tiles.
    pub fn vignette(&mut self, depth: f32, colour: Colour) {
        let (window, inset) = (self.projection().window(), depth * self.projection().tile_pixels());
        let pairs = corners(Vec2::ZERO, window).into_iter().zip(corners(Vec2::splat(inset), window - inset));
        // Two triangles for each edge, from the inner and the outer vertex at each of its ends.
        let bands =
            [(0, 2), (2, 4), (4, 6), (6, 0)].map(|(from, to)| [from, from + 1, to + 1, from, to + 1, to]);
        let vertices = pairs.flat_map(|(outer, inner)| [(inner, Colour::ZERO), (outer, colour)]);
        self.add(vertices, bands.into_iter().flatten());
    }
}

fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}
