//! Shapes in tile units. Round ones get few corners, since software GL pays for every triangle.

use super::{Canvas, Colour};
use cinderkeep_engine::Vec2;
use std::f32::consts::TAU;

impl Canvas {
    /// A disc that fades from its centre to nothing.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        const SPOKES: u16 = 10;
        let projection = self.projection();
        let rim =
            spokes(SPOKES.into()).map(|spoke| (projection.to_pixels(centre + spoke * radius), Colour::ZERO));
        let fan = (0..SPOKES).flat_map(|at| [SPOKES, at, (at + 1) % SPOKES]);
        self.add(rim.chain([(projection.to_pixels(centre), colour)]), fan);
    }

    /// Covers the whole pane.
    pub fn fill(&mut self, colour: Colour) {
        self.fill_between(Vec2::ZERO, self.projection().window(), colour);
    }

    /// In pixels.
    pub(super) fn fill_between(&mut self, min: Vec2, max: Vec2, colour: Colour) {
        self.add(corners(min, max).map(|it| (it, colour)), [0, 1, 2, 0, 2, 3]);
    }

    /// Tints the window's edges, fading over `depth` tiles.
    pub fn vignette(&mut self, depth: f32, colour: Colour) {
        let (window, inset) = (self.projection().window(), depth * self.projection().tile_pixels());
        let pairs = corners(Vec2::ZERO, window).into_iter().zip(corners(Vec2::splat(inset), window - inset));
        self.add(pairs.flat_map(|(outer, inner)| [(inner, Colour::ZERO), (outer, colour)]), bands(4, 2));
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
