//! Ramps, half blocks and plating. They are cut from the tiles of level ground, so they match every look.

use super::{atlas, autotile, cells, tile_at};
use crate::world::render::{ART_PIXEL, Canvas, Sheet};
use cinderkeep_engine::glam::{IVec2, Vec2, ivec2};
use cinderkeep_sim::{Map, Surface, Tile};

/// How far an edge's art reaches into the ground: the cap of a floor, and the rim of a wall or a ceiling.
const CAP_TILES: f32 = 7.0 * ART_PIXEL;
const RIM_TILES: f32 = 3.0 * ART_PIXEL;
/// How far its outline, grass or icicles reach out.
const FRINGE_TILES: f32 = 7.0 * ART_PIXEL;
/// Keeps a slanted edge off the centres of pixels, where rounding would make it ragged.
const BIAS_TILES: f32 = ART_PIXEL / 8.0;
const QUARTERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];

/// Draws over the ground of whole tiles, which was drawn as if the shapes were air.
pub fn draw(canvas: &mut Canvas, sheet: Sheet, map: &Map) {
    let (min, max) = canvas.projection().bounds();
    let in_view = || cells(min.floor().as_ivec2() - 1, max.floor().as_ivec2() + 1);
    let shapes = || in_view().filter(|it| matches!(tile_at(map, *it), Tile::Partial(_)));
    if map.has_shapes() {
        shapes().for_each(|cell| fill(canvas, sheet, map, cell));
        for is_floor in [false, true] {
            for cell in shapes() {
                let surfaces = map.surfaces(cell).filter(|it| (it.normal.y < 0.0) == is_floor);
                surfaces.for_each(|surface| draw_edge(canvas, sheet, map, cell, surface));
            }
        }
    }
    for cell in in_view().filter(|it| map.is_unhookable(it.x, it.y)) {
        let plate = Polygon::rectangle(cell.as_vec2(), Vec2::ONE).within(map, cell);
        canvas.textured_polygon(sheet, plate.corners(), |it| atlas::PLATING.texel(it - cell.as_vec2()));
    }
}

/// Fills a shape with the ground's pattern, and covers the edges that the whole tiles around it show toward it.
fn fill(canvas: &mut Canvas, sheet: Sheet, map: &Map, shape: IVec2) {
    for (corner, quarter) in QUARTERS.into_iter().flat_map(|it| QUARTERS.map(|quarter| (shape + it, quarter)))
    {
        let cell = corner + quarter - 1;
        let filled = match tile_at(map, cell) {
            Tile::Solid => case_seen_from(map, corner, quarter),
            _ if cell == shape => 0b1111,
            _ => continue,
        };
        let square = Polygon::rectangle(corner.as_vec2() + (quarter - 1).as_vec2() / 2.0, Vec2::splat(0.5));
        canvas.textured_polygon(sheet, square.within(map, cell).corners(), |it| texel(filled, corner, it));
    }
}

/// The autotile case for one `quarter` around a corner. A shape counts as filled if it is solid against that quarter.
fn case_seen_from(map: &Map, corner: IVec2, quarter: IVec2) -> u8 {
    let is_filled = |other: IVec2| {
        let reach = Vec2::select(other.cmpeq(quarter), Vec2::splat(0.25), Vec2::splat(ART_PIXEL));
        let is_shape = |it: IVec2| matches!(tile_at(map, corner + it - 1), Tile::Partial(_));
        // The cap of a ramp passes over the corner of the tile beneath it.
        let is_under_cap = other == 1 - quarter
            && [other.with_x(quarter.x), other.with_y(quarter.y)].into_iter().any(is_shape);
        is_under_cap || map.is_solid_at(corner.as_vec2() + (2 * other - 1).as_vec2() * reach)
    };
    (0..).zip(QUARTERS).map(|(bit, other)| u8::from(is_filled(other)) << bit).sum()
}

/// Shears the art of a straight edge onto `surface`.
fn draw_edge(
    canvas: &mut Canvas,
    sheet: Sheet,
    map: &Map,
    cell: IVec2,
    Surface { from, to, normal }: Surface,
) {
    let axis = usize::from(normal.y != 0.0);
    let (outward, along) = (Vec2::AXES[axis] * normal[axis].signum(), Vec2::AXES[1 - axis]);
    let filled =
        (0..).zip(QUARTERS).map(|(bit, it)| u8::from((it[axis] == 0) == (normal[axis] > 0.0)) << bit).sum();
    // On a steep ramp the art is stretched too, or it would be thin and have gaps.
    let stretch = (normal[1 - axis] / normal[axis]).abs().max(1.0);
    let depth = if normal.y < 0.0 { CAP_TILES } else { RIM_TILES };
    let middle = from.midpoint(to);
    for ends in [[from, middle], [middle, to]] {
        let centre = ends[0].midpoint(ends[1]);
        let band = |inner: f32, outer: f32| {
            let moved = |end: usize, by: f32| ends[end] + outward * by * stretch;
            Polygon::of([moved(0, inner), moved(1, inner), moved(1, outer), moved(0, outer)])
        };
        let corner = (centre * along).round().as_ivec2();
        let texel_at = |point: Vec2| {
            let height = (normal.dot(point - from) / normal[axis] + BIAS_TILES) / stretch;
            texel(filled, corner, point * along + Vec2::AXES[axis] * height)
        };
        // It may run on into the next cell if that is solid there.
        let far_side = cell.as_vec2() + 0.5 - outward / 2.0;
        let is_backed = map.is_solid_at(centre * along + (far_side - outward * ART_PIXEL) * outward.abs());
        let inner = if is_backed {
            band(-depth, 0.0)
        } else {
            band(-depth, 0.0).clipped(|it| outward.dot(it - far_side))
        };
        let is_face = matches!(tile_at(map, cell), Tile::Partial(shape) if shape.normal() == normal);
        for part in [if is_face { inner } else { inner.within(map, cell) }, band(0.0, FRINGE_TILES)] {
            canvas.textured_polygon(sheet, part.corners(), texel_at);
        }
    }
}

/// Where `point` is in the ground's tile for the case `filled` at `corner`.
fn texel(filled: u8, corner: IVec2, point: Vec2) -> Vec2 {
    atlas::GROUND.texel(autotile::tile(filled, corner).as_vec2() + 0.5 + point - corner.as_vec2())
}

/// A convex polygon: a quadrilateral that has been clipped at most twice.
#[derive(Clone, Copy, Default)]
struct Polygon {
    corners: [Vec2; 6],
    count: usize,
}

impl Polygon {
    fn of(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let mut new = Self::default();
        for (slot, corner) in new.corners.iter_mut().zip(corners) {
            (*slot, new.count) = (corner, new.count + 1);
        }
        new
    }

    fn rectangle(corner: Vec2, size: Vec2) -> Self {
        Self::of([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| corner + it * size))
    }

    fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    /// The part where `depth`, which is affine, is not negative.
    fn clipped(self, depth: impl Fn(Vec2) -> f32) -> Self {
        let edges = self.corners().iter().zip(self.corners().iter().cycle().skip(1));
        Self::of(edges.flat_map(|(&from, &to)| {
            let (start, end) = (depth(from), depth(to));
            let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        }))
    }

    /// The part behind the face of the shape in `cell`, if there is one.
    fn within(self, map: &Map, cell: IVec2) -> Self {
        match tile_at(map, cell) {
            Tile::Partial(shape) => self.clipped(|it| shape.depth(it - cell.as_vec2() - 0.5)),
            _ => self,
        }
    }
}
