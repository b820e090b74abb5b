//! Simple physics for cosmetic debris that falls and bounces. The simulation knows nothing of it.

use crate::world::scenery::tile_under;
use cinderkeep_engine::{Ray, Vec2};
use cinderkeep_sim::{Map, Tile};

const GRAVITY_TILES_PER_S2: f32 = 42.0;
const MAX_TILES_PER_S: f32 = 30.0;
/// Short enough that debris at top speed moves less than a tile in a step.
const LONGEST_STEP_S: f32 = 1.0 / 40.0;
/// A bounce slower than this is the last.
const SETTLING_TILES_PER_S: f32 = 1.5;
/// The fraction of its speed along a floor that it keeps at a bounce.
const GRIP: f32 = 0.6;
/// The gap kept from a surface, so that the position stays in the open tile.
const GAP_TILES: f32 = 0.002;

#[derive(Clone, Copy)]
pub struct Debris {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The direction of the surface that it rests on, once it does.
    pub settled: Option<Vec2>,
}

impl Debris {
    pub fn new(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity, settled: None }
    }

    /// `bounce` is the restitution. At 0 the debris sticks, to walls too.
    pub fn fall(&mut self, map: &Map, half_size: Vec2, bounce: f32, dt: f32) {
        let steps = (dt / LONGEST_STEP_S).ceil();
        for _ in 0..steps as u32 {
            for axis in [Vec2::X, Vec2::Y] {
                if self.settled.is_none() {
                    self.slide(map, axis, half_size, bounce, dt / steps);
                }
            }
        }
    }

    pub fn is_in_lava(&self, map: &Map) -> bool {
        tile_under(map, self.position) == Tile::Lava
    }

    fn slide(&mut self, map: &Map, axis: Vec2, half_size: Vec2, bounce: f32, dt: f32) {
        self.velocity.y += GRAVITY_TILES_PER_S2 * axis.y * dt;
        self.velocity = self.velocity.clamp_length_max(MAX_TILES_PER_S);
        let speed = self.velocity.dot(axis);
        let way = axis * speed.signum();
        let edge = self.position + way * half_size;
        let next = edge + axis * speed * dt;
        let is_on_platform = tile_under(map, next) == Tile::Platform && next.y.floor() > edge.y.floor();
        let wall = map.raycast(Ray::new(edge, way, (speed * dt).abs() + GAP_TILES));
        let Some(gap) = wall.or(is_on_platform.then(|| next.y.floor() - edge.y)) else {
            self.position += next - edge;
            return;
        };
        self.position += way * (gap - GAP_TILES).max(0.0);
        self.velocity *= Vec2::select(axis.cmpeq(Vec2::ONE), Vec2::splat(-bounce), Vec2::splat(GRIP));
        if bounce == 0.0 || (way == Vec2::Y && speed * bounce < SETTLING_TILES_PER_S) {
            self.settled = Some(way);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::Random;

    #[test]
    fn what_is_thrown_never_enters_a_wall_and_comes_to_rest_on_something_even_in_slow_frames() {
        let (map, mut random) = (Map::built_in("keep").unwrap(), Random::new(1));
        for (throw, &spawn) in map.spawns().iter().cycle().take(400).enumerate() {
            let velocity = Vec2::from_angle(random.range(0.0..7.0)) * random.range(0.0..200.0);
            let mut piece = Debris::new(spawn, velocity);
            for _ in 0..200 {
                piece.fall(&map, Vec2::ZERO, [0.0, 0.45][throw % 2], random.range(0.0..0.1));
                assert!(!map.is_solid_at(piece.position), "thrown at {velocity}");
            }
            let support = piece.settled.map(|way| tile_under(&map, piece.position + way * 0.01));
            assert!(
                matches!(support, Some(Tile::Solid | Tile::Platform | Tile::Partial(_))),
                "{support:?} after {velocity}"
            );
        }
    }
}
