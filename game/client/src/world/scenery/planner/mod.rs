//! Where the wall and the decoration go. Every choice follows from what is nearby, so any part of
//! a map can be planned by itself.

#[cfg(test)]
mod tests;
mod wall;

use super::decor::{Decor, Kind};
use super::{atlas, cells, grain, look::Look, tile_at};
use cinderkeep_engine::glam::{IVec2, ivec2};
use cinderkeep_sim::{Map, Tile};

/// Nothing is drawn farther from its cell than this many tiles.
pub const LONGEST_TILES: i32 = 10;
/// As in a building, things stand in bays: a fixture in the middle, and torches between them.
const BAY_TILES: i32 = 10;
const FIXTURES: [Kind; 6] = [
    Kind::Banner,
    Kind::Fixture { variant: 0 },
    Kind::Fixture { variant: 1 },
    Kind::Banner,
    Kind::Fixture { variant: 0 },
    Kind::Fixture { variant: 2 },
];

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub map: &'a Map,
    pub look: &'a Look,
}

impl Plan<'_> {
    /// All whose cells are from `min` to `max`.
    pub fn decor(self, min: IVec2, max: IVec2) -> Vec<Decor> {
        let mut decor = Vec::new();
        for cell in cells(min, max).filter(|&cell| !self.is(cell, Tile::Solid) && !self.is_in_goal(cell)) {
            let kinds = [self.torch(cell), self.pillar(cell), self.fixture(cell), self.trifle(cell)];
            decor.extend(kinds.into_iter().flatten().map(|kind| Decor { kind, cell }));
        }
        decor
    }

    fn torch(self, cell: IVec2) -> Option<Kind> {
        let is_backed = || self.is_walled_above(cell) || self.pillar(cell).is_some();
        self.has_torch(cell).then(|| if is_backed() { Kind::Sconce } else { Kind::Brazier })
    }

    fn has_torch(self, cell: IVec2) -> bool {
        let fits = |cell| {
            let is_held = || self.is(cell + IVec2::Y, Tile::Solid) || self.is_walled_above(cell);
            self.has_floor(cell)
                && self.is_open(cell - ivec2(0, 3), cell)
                && is_held()
                && !self.is_by_pickup(cell)
        };
        self.is_best_site(cell, BAY_TILES / 2, ivec2(2, 5), fits)
    }

    fn is_walled_above(self, cell: IVec2) -> bool {
        cells(cell - ivec2(1, 3), cell + ivec2(1, -1)).all(|it| self.has_wall(it))
    }

    /// Behind a torch, if it reaches from the ground to a ceiling.
    fn pillar(self, cell: IVec2) -> Option<Kind> {
        if !self.has_torch(cell) {
            return None;
        }
        let length = self.clearance(cell, IVec2::NEG_Y)?;
        let is_ground = |y| (-1..=1).all(|x| self.is(cell + ivec2(x, y), Tile::Solid));
        (is_ground(1) && is_ground(-length) && self.is_inside(cell - ivec2(0, length)))
            .then_some(Kind::Pillar { length })
    }

    fn fixture(self, cell: IVec2) -> Option<Kind> {
        let fits = |cell: IVec2| {
            let (min, max) = (cell - ivec2(1, 3), cell + IVec2::X);
            self.is_open(min, max) && cells(min, max).all(|it| self.has_wall(it))
        };
        // In turn, so that neighbours differ.
        let turn = (cell.y / 6 + 2 * (cell.x / BAY_TILES)) as usize % FIXTURES.len();
        self.is_best_site(cell, 0, ivec2(1, 5), fits).then_some(FIXTURES[turn])
    }

    /// The small things, of which a cell has at most one.
    fn trifle(self, cell: IVec2) -> Option<Kind> {
        let (luck, is_solid) = (grain(cell, 3), |way: IVec2| self.is(cell + way, Tile::Solid));
        let variant = |strip: atlas::Strip| (grain(cell, 4) * f32::from(strip.frames)) as u16;
        let lined_by_ground = |y| {
            let luckiest = [-1, 1].into_iter().all(|x| grain(cell + ivec2(x, 0), 3) > luck);
            luckiest && (-1..=1).all(|x| is_solid(ivec2(x, y)) && self.is(cell + ivec2(x, 0), Tile::Empty))
        };
        match tile_at(self.map, cell) {
            Tile::Lava => {
                let shines = cell.x % 2 == 0 || !self.is(cell - IVec2::X, Tile::Lava);
                (shines && !is_solid(IVec2::NEG_Y) && !self.is(cell - IVec2::Y, Tile::Lava))
                    .then_some(Kind::Heat)
            }
            Tile::Platform => self.post(cell),
            Tile::Solid | Tile::Spikes => None,
            Tile::Empty
                if lined_by_ground(1) && luck < 0.3 && !self.has_torch(cell) && !self.is_by_pickup(cell) =>
            {
                Some(Kind::FloorProp { variant: variant(atlas::FLOOR_PROP) })
            }
            Tile::Empty if !is_solid(IVec2::NEG_Y) || self.is_under_sky(cell) => None,
            Tile::Empty if is_solid(IVec2::X) != is_solid(IVec2::NEG_X) => {
                let side = if is_solid(IVec2::X) { 1 } else { -1 };
                let spans = is_solid(ivec2(side, 1)) && is_solid(ivec2(-side, -1));
                (self.look.has_cobwebs && spans && luck < 0.5)
                    .then_some(Kind::Cobweb { on_the_right: side > 0 })
            }
            Tile::Empty if [3, 7].contains(&(self.off_middle(cell.x) % BAY_TILES)) && luck < 0.45 => {
                // It ends above the head of whoever walks below.
                let room = self.clearance(cell, IVec2::Y).unwrap_or(LONGEST_TILES) - 2;
                let over_torch = self.has_torch(cell + IVec2::Y * (room + 1));
                (room >= 2 && !over_torch)
                    .then(|| Kind::Chain { length: room.min(3 + (4.0 * grain(cell, 5)) as i32) })
            }
            Tile::Empty => (lined_by_ground(-1) && luck < 0.25)
                .then(|| Kind::CeilingProp { variant: variant(atlas::CEILING_PROP) }),
        }
    }

    /// Under a platform's free end, if there is something near to stand it on.
    fn post(self, cell: IVec2) -> Option<Kind> {
        let is_end = [IVec2::X, IVec2::NEG_X].into_iter().any(|way| self.is(cell + way, Tile::Empty));
        let gap = self.clearance(cell + IVec2::Y, IVec2::Y).filter(|gap| is_end && (1..=4).contains(gap))?;
        self.has_floor(cell + IVec2::Y * gap).then_some(Kind::Post { length: gap + 1 })
    }

    /// Whether `cell` is where a thing goes that belongs `station` tiles into each bay. It may move
    /// aside by `leeway.x`, and gives way to a better place within `leeway.y` rows.
    fn is_best_site(self, cell: IVec2, station: i32, leeway: IVec2, fits: impl Fn(IVec2) -> bool) -> bool {
        let aside =
            (cell.x - self.map.width() / 2 - station + BAY_TILES / 2).rem_euclid(BAY_TILES) - BAY_TILES / 2;
        let column = cell.x - aside;
        let rank = |it: IVec2| {
            let on_floor = self.has_floor(it + IVec2::Y);
            (!on_floor, (it.x - column).abs(), grain(ivec2(self.off_middle(it.x), it.y), 6), it.x)
        };
        let mut rivals = cells(ivec2(column, cell.y) - leeway, ivec2(column, cell.y) + leeway);
        aside.abs() <= leeway.x && fits(cell) && !rivals.any(|rival| rank(rival) < rank(cell) && fits(rival))
    }

    /// How many empty cells there are from `cell` on, unless that is more than anything spans.
    fn clearance(self, cell: IVec2, way: IVec2) -> Option<i32> {
        (0..=LONGEST_TILES).find(|&steps| !self.is(cell + way * steps, Tile::Empty))
    }

    /// Counting from the middle gives a symmetric map a balanced dress.
    fn off_middle(self, x: i32) -> i32 {
        (x - self.map.width() / 2).abs()
    }

    fn is_by_pickup(self, cell: IVec2) -> bool {
        self.map.pickups().iter().any(|pickup| pickup.position.distance(cell.as_vec2() + 0.5) < 2.2)
    }

    /// A gate would hide a torch, but not its light.
    fn is_in_goal(self, cell: IVec2) -> bool {
        self.map.goals().iter().any(|goal| goal.contains(cell.as_vec2() + 0.5))
    }

    fn has_floor(self, cell: IVec2) -> bool {
        matches!(tile_at(self.map, cell + IVec2::Y), Tile::Solid | Tile::Platform)
    }

    fn is_open(self, min: IVec2, max: IVec2) -> bool {
        cells(min, max).all(|cell| self.is(cell, Tile::Empty))
    }

    fn is_inside(self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(super::size_of(self.map)).all()
    }

    fn is(self, cell: IVec2, tile: Tile) -> bool {
        tile_at(self.map, cell) == tile
    }
}
