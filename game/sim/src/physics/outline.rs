//! Collides props with the outline of ground that has ramps or half blocks, as line segments.

use super::collider::{Collider, Manifold};
use crate::{Few, Map, Surface, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// A segment accepts normals within 78° of its own, so that two segments cover the sharpest tip of a ramp.
const SEGMENT_COSINE: f32 = 0.2;
/// A normal that is farther than this from its segment's comes from the segment's end.
const FACE_COSINE: f32 = 0.999;
const EPSILON_TILES: f32 = 1.0 / 1024.0;

struct SegmentContact {
    manifold: Manifold,
    /// On the segment.
    point: Vec2,
    is_at_end: bool,
}

/// Calls `on_contact` for each segment in the cells from `first` to `last` that is within the collider's reach.
pub(super) fn collide(
    map: &Map,
    (first, last): (IVec2, IVec2),
    supports: impl Fn(IVec2) -> bool,
    collider: &Collider,
    mut on_contact: impl FnMut(Manifold),
) {
    let mut outline = Few::<Surface>::new();
    for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
        let top = Surface { from: cell.as_vec2(), to: cell.as_vec2() + Vec2::X, normal: Vec2::NEG_Y };
        let is_platform = map.tile(cell.x, cell.y) == Tile::Platform && supports(cell);
        // Surfaces in one line are joined, so that props do not catch on seams.
        for mut new in map.surfaces(cell).chain(is_platform.then_some(top)) {
            while let Some((at, both)) =
                outline.iter().enumerate().find_map(|(at, old)| Some((at, joined(*old, new)?)))
            {
                outline.remove(at);
                new = both;
            }
            outline.push(new);
        }
    }
    let touch = |Surface { from, to, normal }: Surface| {
        let (segment, normal) = (Collider::segment(from, to), normal.normalize());
        let manifold = segment.collide(collider)?;
        let (point, cosine) = (segment.centre() + manifold.points[0]?.arms[0], manifold.normal.dot(normal));
        (cosine > SEGMENT_COSINE).then_some(SegmentContact {
            manifold,
            point,
            is_at_end: cosine < FACE_COSINE,
        })
    };
    let touches: Few<_> = outline.into_iter().filter_map(touch).collect();
    for SegmentContact { manifold, point, is_at_end } in &touches {
        // The end of one segment may lie in another that the prop is sliding along, and must not trip it.
        let hides_it = |other: &SegmentContact| {
            other.manifold.gap() < manifold.gap() - EPSILON_TILES
                && other.manifold.normal.dot(point - other.point) < EPSILON_TILES
        };
        if !(*is_at_end && touches.iter().any(hides_it)) {
            on_contact(*manifold);
        }
    }
}

fn joined(one: Surface, other: Surface) -> Option<Surface> {
    let chain = |first: Surface, second: Surface| {
        (first.to == second.from).then_some(Surface { to: second.to, ..first })
    };
    chain(one, other).or(chain(other, one)).filter(|_| one.normal == other.normal)
}
