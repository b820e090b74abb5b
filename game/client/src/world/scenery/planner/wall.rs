use super::{BAY_TILES, DecorPlanner};
use crate::world::scenery::{cell_hash, cells};
use cinderkeep_engine::glam::{FloatExt, IVec2, Vec2, ivec2};
use cinderkeep_sim::Tile;

const GAP_TILES: Vec2 = Vec2::new(6.0, 13.0);
/// Under a sky, so many of the map's top rows have a wall only where they have a roof.
const SKY_TILES: i32 = 14;
/// The largest space in an open map that counts as a room.
const ROOM_TILES: IVec2 = ivec2(24, 12);

impl DecorPlanner<'_> {
    pub fn has_wall(self, cell: IVec2) -> bool {
        let is_hidden = cells(cell - 1, cell + 1).all(|it| self.is(it, Tile::Solid));
        // A speck, or a low strip on a floor, would look like a stone to land on.
        let goes_on =
            |step: IVec2| !(step.y > 0 && self.is(cell + step, Tile::Solid)) && self.suits_wall(cell + step);
        let is_broad = |way: IVec2| goes_on(2 * way) || goes_on(-2 * way) || (goes_on(way) && goes_on(-way));
        !is_hidden && self.suits_wall(cell) && is_broad(IVec2::X) && is_broad(IVec2::Y)
    }

    pub(super) fn is_under_sky(self, cell: IVec2) -> bool {
        // The top row is the map's border, not a roof.
        let is_roofed = || (1..=cell.y).any(|y| self.is(ivec2(cell.x, y), Tile::Solid));
        self.look.has_sky && !self.map.is_open() && cell.y < SKY_TILES && !is_roofed()
    }

    /// In an open map, a wall anywhere else would hang in the air.
    fn is_indoors(self, cell: IVec2) -> bool {
        let is_closed = |way: IVec2, tiles| (0..=tiles).any(|steps| self.is(cell + way * steps, Tile::Solid));
        [IVec2::NEG_Y, IVec2::Y].into_iter().all(|way| is_closed(way, ROOM_TILES.y))
            && [IVec2::NEG_X, IVec2::X].into_iter().all(|way| is_closed(way, ROOM_TILES.x))
    }

    /// The wall closes narrow spaces, and has tall gaps in wide ones.
    fn suits_wall(self, cell: IVec2) -> bool {
        let off_pier =
            (self.off_middle(cell.x) % (2 * BAY_TILES) - BAY_TILES).abs() as f32 / BAY_TILES as f32;
        let strength = self.patchiness(cell).lerp(1.0 - off_pier, self.look.regularity);
        strength > 1.05 - self.look.walled
            && !self.is_under_sky(cell)
            && (!self.map.is_open() || self.is_indoors(cell))
    }

    fn patchiness(self, cell: IVec2) -> f32 {
        // A patch that rose from lava would look like an island.
        if cells(cell - IVec2::X, cell + ivec2(1, 4)).any(|it| self.is(it, Tile::Lava)) {
            return 0.0;
        }
        // Floors count for little: a low strip of wall along one would look like more ground.
        let around = cells(cell - 3, cell + ivec2(3, 1));
        let enclosed =
            around.filter(|&it| self.is_inside(it) && self.is(it, Tile::Solid)).count() as f32 / 35.0;
        let place = ivec2(self.off_middle(cell.x), cell.y).as_vec2() / GAP_TILES;
        0.9 * noise(place) + 0.1 * noise(place * 3.0 + 50.0) + 0.5 * enclosed
    }
}

/// Smooth, from 0 to 1, with a new value at each whole number.
fn noise(place: Vec2) -> f32 {
    let (first, within) = (place.floor().as_ivec2(), place - place.floor());
    let ease = within * within * (3.0 - 2.0 * within);
    let row =
        |y| cell_hash(first + ivec2(0, y), 7) * (1.0 - ease.x) + cell_hash(first + ivec2(1, y), 7) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}
