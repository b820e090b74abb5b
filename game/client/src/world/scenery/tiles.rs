//! The tiles besides solid ground: platforms, spikes and lava.

use super::atlas::{self, Strip};
use super::{cell_hash, cells, tile_at};
use crate::world::render::{Canvas, Sheet};
use cinderkeep_engine::glam::{IVec2, Vec2};
use cinderkeep_sim::{Map, Tile};

pub const LAVA_FRAMES_PER_SECOND: f32 = 7.0;

pub fn draw(canvas: &mut Canvas, sheet: Sheet, map: &Map, kinds: &[Tile], seconds: f32) {
    let (min, max) = canvas.projection().bounds();
    let lava_frame = (seconds * LAVA_FRAMES_PER_SECOND) as u32 as u16;
    for cell in
        cells(min.floor().as_ivec2(), max.floor().as_ivec2()).filter(|&it| kinds.contains(&tile_at(map, it)))
    {
        let (corner, beside) = (cell.as_vec2(), |way: IVec2| tile_at(map, cell + way));
        let patterned =
            |strip: Strip| strip.tiles(sheet, lava_frame, cell.rem_euclid(strip.size_in_tiles()), 1);
        match tile_at(map, cell) {
            Tile::Solid if beside(IVec2::NEG_Y) == Tile::Lava => {
                canvas.sprite(patterned(atlas::LAVA_BED), corner)
            }
            Tile::Empty | Tile::Solid | Tile::Partial(_) => {}
            Tile::Platform => {
                canvas.sprite(
                    atlas::PLATFORM.sprite(sheet, (cell_hash(cell, 0) < 0.6).into(), Vec2::ZERO),
                    corner,
                );
                for way in [IVec2::NEG_X, IVec2::X].into_iter().filter(|&way| beside(way) != Tile::Platform) {
                    let end =
                        atlas::PLATFORM_END.sprite(sheet, beside(way).blocks().into(), Vec2::splat(0.5));
                    canvas.sprite(end.flip_x(way.x > 0), corner + 0.5);
                }
            }
            Tile::Spikes => {
                let spikes = atlas::SPIKES.sprite(sheet, 0, Vec2::splat(0.5));
                canvas.sprite(spikes.turn(-root_of_spikes(beside).as_vec2().perp()), corner + 0.5);
            }
            Tile::Lava => {
                let covered = matches!(beside(IVec2::NEG_Y), Tile::Lava | Tile::Solid);
                canvas
                    .sprite(patterned(if covered { atlas::LAVA_BODY } else { atlas::LAVA_SURFACE }), corner);
            }
        }
    }
}

/// The direction of the surface that spikes stand on: a floor if there is one, else a ceiling, else a wall.
fn root_of_spikes(beside: impl Fn(IVec2) -> Tile) -> IVec2 {
    let holds = |&way: &IVec2| beside(way).blocks() || (way == IVec2::Y && beside(way) == Tile::Platform);
    [IVec2::Y, IVec2::NEG_Y, IVec2::NEG_X, IVec2::X].into_iter().find(holds).unwrap_or(IVec2::Y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spikes_grow_from_the_ground_beside_them_and_from_a_floor_if_they_can() {
        let among = |ground: &[IVec2]| {
            root_of_spikes(|way| if ground.contains(&way) { Tile::Solid } else { Tile::Empty })
        };
        for way in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
            assert_eq!(among(&[way]), way);
            assert_eq!(among(&[way, IVec2::Y]), IVec2::Y);
        }
        assert_eq!(among(&[]), IVec2::Y);
    }
}
