//! Rays against the grid.

use super::{Map, Tile, TileShape};
use cinderkeep_engine::{Ray, Vec2, glam::IVec2};

impl Map {
    /// How far along `ray` it enters something solid: 0 from inside, `None` if it ends first.
    pub fn raycast(&self, ray: Ray) -> Option<f32> {
        self.first_solid(ray).map(|(distance, _)| distance)
    }

    /// As [`Self::raycast`], with the cell that it enters.
    pub(crate) fn first_solid(&self, ray: Ray) -> Option<(f32, IVec2)> {
        let mut cell = ray.origin.floor().as_ivec2();
        let mut distance = 0.0;
        // One axis at a time, so that no ray slips between tiles that meet at a corner. The loop ends because
        // each step nears an edge of the map, beyond which all is solid or all is empty.
        let size = IVec2::new(self.width, self.height);
        while distance <= ray.length {
            let [across, down] = [0, 1].map(|axis| exit(cell[axis], ray.origin[axis], ray.direction[axis]));
            let entry = match self.tile(cell.x, cell.y) {
                Tile::Solid => Some(distance),
                Tile::Partial(shape) => entry_into(shape, cell, ray, distance)
                    .filter(|it| *it <= across.min(down).min(ray.length)),
                _ => None,
            };
            if let Some(distance) = entry {
                return Some((distance, cell));
            }
            let has_left = cell.cmplt(IVec2::ZERO) & ray.direction.cmple(Vec2::ZERO)
                | cell.cmpge(size) & ray.direction.cmpge(Vec2::ZERO);
            if has_left.any() {
                return None;
            }
            let axis = usize::from(down < across);
            cell[axis] += if ray.direction[axis] > 0.0 { 1 } else { -1 };
            distance = across.min(down);
        }
        None
    }

    /// How far along a short step, from 0 to 1, something thrown meets a wall or the top of a platform.
    pub(crate) fn landing(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let length = from.distance(to).max(f32::EPSILON);
        let wall = self.raycast(Ray::new(from, to - from, length)).map(|distance| distance / length);
        let top = from.y.floor() + 1.0;
        let crossing = (to.y >= top).then(|| (top - from.y) / (to.y - from.y));
        let platform = crossing
            .filter(|share| self.tile(from.lerp(to, *share).x.floor() as i32, top as i32) == Tile::Platform);
        wall.into_iter().chain(platform).min_by(f32::total_cmp)
    }

    /// Whether a shot from one point reaches the other.
    pub fn is_clear_between(&self, from: Vec2, to: Vec2) -> bool {
        self.raycast(Ray::new(from, to - from, from.distance(to))).is_none()
    }
}

/// How far along a ray it is first behind the face of `shape`, once it has entered `cell` at `distance`.
fn entry_into(shape: TileShape, cell: IVec2, ray: Ray, distance: f32) -> Option<f32> {
    let depth = shape.depth(ray.origin - (cell.as_vec2() + 0.5) + ray.direction * distance);
    let approach = -shape.normal().dot(ray.direction);
    if depth >= 0.0 { Some(distance) } else { (approach > 0.0).then(|| distance - depth / approach) }
}

/// How far along a ray it leaves `cell` on one axis.
fn exit(cell: i32, origin: f32, direction: f32) -> f32 {
    if direction == 0.0 {
        return f32::INFINITY;
    }
    ((cell + i32::from(direction > 0.0)) as f32 - origin) / direction
}
