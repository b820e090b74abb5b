//! The map as props meet it: runs of open faces, with no seams between tiles.

use super::collider::{Collider, Manifold};
use super::{Motion, PropKind, Solid};
use crate::map::Platforms;
use crate::tuning::physics::contact::{MAX_SINK_TILES, RESCUE_TILES};
use crate::{Map, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// A face answers for normals within 45° of its own, so two faces share a corner between them.
const FACE_COSINE: f32 = 0.7;
/// Round an open map. The rules take a prop back long before it is this far out.
const FARTHEST_OUT_TILES: f32 = 256.0;

fn tile(map: &Map, cell: IVec2) -> Tile {
    map.tile(cell.x, cell.y)
}

/// Half the upright box that no force pushes into the map. It lies within the prop, however that is turned.
fn core(kind: PropKind) -> f32 {
    kind.half_size() - MAX_SINK_TILES
}

/// A carried prop follows its carrier down through them.
fn platforms(solid: &Solid) -> Platforms {
    if solid.carrier.is_some() { Platforms::Pass } else { Platforms::Block }
}

/// The first and last cell within reach, which go no further than the rim round the map.
fn cells(map: &Map, collider: &Collider) -> (IVec2, IVec2) {
    let cell =
        |place: Vec2| place.floor().as_ivec2().clamp(IVec2::NEG_ONE, IVec2::new(map.width(), map.height()));
    let (least, greatest) = collider.bounds();
    (cell(least), cell(greatest))
}

/// Whether a wall or a platform is within reach.
pub(super) fn is_near(map: &Map, collider: &Collider) -> bool {
    let (first, last) = cells(map, collider);
    (first.y..=last.y)
        .any(|y| (first.x..=last.x).any(|x| matches!(map.tile(x, y), Tile::Solid | Tile::Platform)))
}

/// Calls `met` for each run of faces within reach, with a normal that points toward the prop.
pub(super) fn meet(map: &Map, solid: &Solid, collider: &Collider, mut met: impl FnMut(Manifold)) {
    if !is_near(map, collider) {
        return;
    }
    let underside = collider.centre().y + core(solid.kind);
    let bears = |cell: IVec2| match tile(map, cell) {
        Tile::Solid => true,
        Tile::Platform => platforms(solid) == Platforms::Block && underside <= cell.y as f32,
        _ => false,
    };
    let is_open = |cell: IVec2, facing: IVec2| match facing {
        IVec2::NEG_Y => bears(cell) && tile(map, cell + facing) != Tile::Solid,
        IVec2::Y => tile(map, cell) == Tile::Solid && tile(map, cell + facing) != Tile::Solid,
        _ => tile(map, cell) == Tile::Solid && !bears(cell + facing),
    };
    let (first, last) = cells(map, collider);
    for facing in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
        let (across, along) = (facing.abs(), facing.perp().abs());
        let size = last - first;
        for line in 0..=size.dot(across) {
            let cell = |index: i32| first + across * line + along * index;
            let (mut start, length) = (0, size.dot(along));
            while start <= length {
                let count = (start..=length).take_while(|index| is_open(cell(*index), facing)).count() as i32;
                if count > 0 {
                    let half_size = (across + along * count).as_vec2() / 2.0;
                    let run = Collider::fixed(cell(start).as_vec2() + half_size, half_size);
                    let faces_it = |manifold: &Manifold| manifold.normal.dot(facing.as_vec2()) > FACE_COSINE;
                    run.meet(collider).filter(faces_it).map(&mut met);
                }
                start += count + 1;
            }
        }
    }
}

/// Moves a solid, but never its core into a wall or down through a platform, whatever the contacts made of it.
pub(super) fn slide(map: &Map, solid: &mut Solid, travel: Vec2) {
    let (platforms, motion) = (platforms(solid), &mut solid.motion);
    let swept = map.sweep(motion.position, Vec2::splat(core(solid.kind)), travel, platforms);
    motion.position = Vec2::select(swept.blocked, swept.centre, motion.position + travel);
    motion.velocity = Vec2::select(swept.blocked, Vec2::ZERO, motion.velocity);
}

/// Moves a prop whose centre is in a wall or off a closed map to the nearest open cell, or else leaves it asleep.
pub(super) fn rescue(map: &Map, motion: &mut Motion) {
    let far_corner = IVec2::new(map.width(), map.height()).as_vec2();
    let beyond = Vec2::splat(if map.is_open() { FARTHEST_OUT_TILES } else { 0.0 });
    motion.position = motion.position.max(Vec2::ZERO - beyond).min(far_corner + beyond);
    let here = motion.position.floor().as_ivec2();
    if tile(map, here) != Tile::Solid {
        return;
    }
    let span = -RESCUE_TILES..=RESCUE_TILES;
    let around = span.clone().flat_map(|y| span.clone().map(move |x| here + IVec2::new(x, y)));
    let open = around.filter(|cell| tile(map, *cell) != Tile::Solid).map(|cell| cell.as_vec2() + 0.5);
    let distance = |centre: &Vec2| centre.distance_squared(motion.position);
    match open.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(centre) => motion.position = centre,
        None => motion.fall_asleep(),
    }
}
