//! Collides props with the map. Exposed tile faces are merged into runs, so that props do not catch on seams.

use super::collider::{Collider, Manifold};
use super::{Motion, PropBody, PropKind, outline};
use crate::map::Platforms;
use crate::tuning::physics::contact::{DEPENETRATION_TILES, MAX_SINK_TILES};
use crate::{Map, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// A face accepts normals within 45° of its own, so that two faces split a corner between them.
const FACE_COSINE: f32 = 0.7;
/// How far outside an open map a prop may be. The rules send it home long before that.
const FARTHEST_OUT_TILES: f32 = 256.0;

fn tile(map: &Map, cell: IVec2) -> Tile {
    map.tile(cell.x, cell.y)
}

/// Half the size of the inner box that never enters the map. It lies within the prop at any angle.
fn core(kind: PropKind) -> f32 {
    kind.half_size() - MAX_SINK_TILES
}

/// A carried prop follows its carrier down through platforms.
fn platforms(prop: &PropBody) -> Platforms {
    if prop.carrier.is_some() { Platforms::Pass } else { Platforms::Block }
}

/// The first and last cell within reach, clamped to one cell outside the map.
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
        .any(|y| (first.x..=last.x).any(|x| matches!(map.tile(x, y).whole(), Tile::Solid | Tile::Platform)))
}

/// Calls `on_contact` for each run of faces within reach, with a normal that points toward the prop.
pub(super) fn collide(map: &Map, prop: &PropBody, collider: &Collider, mut on_contact: impl FnMut(Manifold)) {
    if !is_near(map, collider) {
        return;
    }
    let (underside, (first, last)) = (collider.centre().y + core(prop.kind), cells(map, collider));
    let supports = |cell: IVec2| match tile(map, cell) {
        Tile::Solid => true,
        Tile::Platform => platforms(prop) == Platforms::Block && underside <= cell.y as f32,
        _ => false,
    };
    // A shape just out of reach can still hide the face of a tile that is within it.
    if map.has_shapes_in((first + last + 1).as_vec2() / 2.0, (last - first + 3).as_vec2() / 2.0) {
        return outline::collide(map, (first, last), supports, collider, on_contact);
    }
    let is_open = |cell: IVec2, facing: IVec2| match facing {
        IVec2::NEG_Y => supports(cell) && tile(map, cell + facing) != Tile::Solid,
        IVec2::Y => tile(map, cell) == Tile::Solid && tile(map, cell + facing) != Tile::Solid,
        _ => tile(map, cell) == Tile::Solid && !supports(cell + facing),
    };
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
                    run.collide(collider).filter(faces_it).map(&mut on_contact);
                }
                start += count + 1;
            }
        }
    }
}

/// Moves a prop with a swept test, so that its core never enters a wall or falls through a platform.
pub(super) fn slide(map: &Map, prop: &mut PropBody, travel: Vec2) {
    let (platforms, motion) = (platforms(prop), &mut prop.motion);
    let swept = map.sweep(motion.position, Vec2::splat(core(prop.kind)), travel, platforms);
    motion.position = Vec2::select(swept.blocked(), swept.centre, motion.position + travel);
    motion.velocity = swept.deflect(motion.velocity);
}

/// Moves a prop whose centre is in a wall or off a closed map to the nearest open cell, or else leaves it asleep.
pub(super) fn depenetrate(map: &Map, motion: &mut Motion) {
    let far_corner = IVec2::new(map.width(), map.height()).as_vec2();
    let beyond = Vec2::splat(if map.is_open() { FARTHEST_OUT_TILES } else { 0.0 });
    motion.position = motion.position.max(Vec2::ZERO - beyond).min(far_corner + beyond);
    let here = motion.position.floor().as_ivec2();
    if !map.is_solid_at(motion.position) {
        return;
    }
    let span = -DEPENETRATION_TILES..=DEPENETRATION_TILES;
    let around = span.clone().flat_map(|y| span.clone().map(move |x| here + IVec2::new(x, y)));
    let open = around.filter(|cell| !tile(map, *cell).blocks()).map(|cell| cell.as_vec2() + 0.5);
    let distance = |centre: &Vec2| centre.distance_squared(motion.position);
    match open.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(centre) => motion.position = centre,
        None => motion.fall_asleep(),
    }
}
