//! Light at the corners of tiles, worked out once for a map.

use super::{cells, size_of, tile_at};
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3};
use cinderkeep_sim::{Map, Tile};

const AMBIENT: Vec3 = Vec3::new(0.52, 0.56, 0.74);
const TORCH: Vec3 = Vec3::new(1.05, 0.62, 0.12);
const TORCH_REACH_TILES: f32 = 7.5;
const LAVA: Vec3 = Vec3::new(0.5, 0.16, 0.0);
const LAVA_REACH_TILES: f32 = 3.5;
/// The share of the light that reaches a corner with stone on all four sides.
const INSIDE_STONE: f32 = 0.55;

pub struct Lighting {
    size: IVec2,
    corners: Vec<Vec3>,
}

impl Lighting {
    pub fn new(map: &Map, torches: &[Vec2]) -> Self {
        let size = size_of(map);
        let mut lighting = Self { size, corners: vec![AMBIENT; (size + 1).element_product() as usize] };
        for &torch in torches {
            lighting.shine(torch, TORCH_REACH_TILES, TORCH);
        }
        for cell in cells(IVec2::ZERO, size - 1).filter(|&cell| tile_at(map, cell) == Tile::Lava) {
            lighting.shine(cell.as_vec2() + 0.5, LAVA_REACH_TILES, LAVA);
        }
        for corner in cells(IVec2::ZERO, size) {
            if cells(corner - 1, corner).all(|cell| tile_at(map, cell) == Tile::Solid) {
                let index = lighting.index(corner);
                lighting.corners[index] *= INSIDE_STONE;
            }
        }
        lighting
    }

    pub fn at(&self, point: Vec2) -> Vec3 {
        let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
        let corner = |x, y| self.corners[self.index(cell + IVec2::new(x, y))];
        let [top, bottom] = [0, 1].map(|y| corner(0, y).lerp(corner(1, y), within.x));
        top.lerp(bottom, within.y)
    }

    fn shine(&mut self, from: Vec2, reach: f32, light: Vec3) {
        let [min, max] = [from - reach, from + reach].map(|it| it.as_ivec2().clamp(IVec2::ZERO, self.size));
        for corner in cells(min, max) {
            let nearness = (1.0 - corner.as_vec2().distance(from) / reach).max(0.0);
            let index = self.index(corner);
            self.corners[index] += light * nearness * nearness.sqrt();
        }
    }

    fn index(&self, corner: IVec2) -> usize {
        let corner = corner.clamp(IVec2::ZERO, self.size);
        (corner.y * (self.size.x + 1) + corner.x) as usize
    }
}
