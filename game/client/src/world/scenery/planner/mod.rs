//! Places the wall and the decorations. Each choice depends only on nearby cells, so any part can be planned alone.

#[cfg(test)]
mod tests;
mod wall;

use super::decor::{Decor, DecorKind};
use super::{atlas, cell_hash, cells, look::Look, tile_at};
use cinderkeep_engine::glam::{IVec2, ivec2};
use cinderkeep_sim::{Map, Tile};

/// Nothing is drawn farther from its cell than this many tiles.
pub const LONGEST_TILES: i32 = 10;
/// The map is divided into bays of this width. Each has a fixture in its middle and torches at its edges.
const BAY_TILES: i32 = 10;
const FIXTURES: [DecorKind; 6] = [
    DecorKind::Banner,
    DecorKind::Fixture { variant: 0 },
    DecorKind::Fixture { variant: 1 },
    DecorKind::Banner,
    DecorKind::Fixture { variant: 0 },
    DecorKind::Fixture { variant: 2 },
];

#[derive(Clone, Copy)]
pub struct DecorPlanner<'a> {
    pub map: &'a Map,
    pub look: &'a Look,
}

impl DecorPlanner<'_> {
    /// The decorations whose cells are from `min` to `max`.
    pub fn decor(self, min: IVec2, max: IVec2) -> Vec<Decor> {
        let mut decor = Vec::new();
        for cell in cells(min, max).filter(|&cell| !self.is(cell, Tile::Solid) && !self.is_in_goal(cell)) {
            let kinds = [self.torch(cell), self.pillar(cell), self.fixture(cell), self.small_decor(cell)];
            decor.extend(kinds.into_iter().flatten().map(|kind| Decor { kind, cell }));
        }
        decor
    }

    fn torch(self, cell: IVec2) -> Option<DecorKind> {
        let is_backed = || self.is_walled_above(cell) || self.pillar(cell).is_some();
        self.has_torch(cell).then(|| if is_backed() { DecorKind::Sconce } else { DecorKind::Brazier })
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

    /// A pillar stands behind a torch, if it can reach from the ground to a ceiling.
    fn pillar(self, cell: IVec2) -> Option<DecorKind> {
        if !self.has_torch(cell) {
            return None;
        }
        let length = self.clearance(cell, IVec2::NEG_Y)?;
        let is_ground = |y| (-1..=1).all(|x| self.is(cell + ivec2(x, y), Tile::Solid));
        (is_ground(1) && is_ground(-length) && self.is_inside(cell - ivec2(0, length)))
            .then_some(DecorKind::Pillar { length })
    }

    fn fixture(self, cell: IVec2) -> Option<DecorKind> {
        let fits = |cell: IVec2| {
            let (min, max) = (cell - ivec2(1, 3), cell + IVec2::X);
            self.is_open(min, max) && cells(min, max).all(|it| self.has_wall(it))
        };
        // Cycle through the fixtures, so that neighbours differ.
        let turn = (cell.y / 6 + 2 * (cell.x / BAY_TILES)) as usize % FIXTURES.len();
        self.is_best_site(cell, 0, ivec2(1, 5), fits).then_some(FIXTURES[turn])
    }

    /// A cell has at most one small decoration.
    fn small_decor(self, cell: IVec2) -> Option<DecorKind> {
        let (roll, is_solid) = (cell_hash(cell, 3), |way: IVec2| self.is(cell + way, Tile::Solid));
        let variant = |strip: atlas::Strip| (cell_hash(cell, 4) * f32::from(strip.frames)) as u16;
        let lined_by_ground = |y| {
            let has_lowest_roll = [-1, 1].into_iter().all(|x| cell_hash(cell + ivec2(x, 0), 3) > roll);
            has_lowest_roll
                && (-1..=1).all(|x| is_solid(ivec2(x, y)) && self.is(cell + ivec2(x, 0), Tile::Empty))
        };
        match tile_at(self.map, cell) {
            Tile::Lava => {
                let shines = cell.x % 2 == 0 || !self.is(cell - IVec2::X, Tile::Lava);
                (shines && !is_solid(IVec2::NEG_Y) && !self.is(cell - IVec2::Y, Tile::Lava))
                    .then_some(DecorKind::Heat)
            }
            Tile::Platform => self.post(cell),
            Tile::Solid | Tile::Partial(_) | Tile::Spikes => None,
            Tile::Empty
                if lined_by_ground(1) && roll < 0.3 && !self.has_torch(cell) && !self.is_by_pickup(cell) =>
            {
                Some(DecorKind::FloorProp { variant: variant(atlas::FLOOR_PROP) })
            }
            Tile::Empty if !is_solid(IVec2::NEG_Y) || self.is_under_sky(cell) => None,
            Tile::Empty if is_solid(IVec2::X) != is_solid(IVec2::NEG_X) => {
                let side = if is_solid(IVec2::X) { 1 } else { -1 };
                let spans = is_solid(ivec2(side, 1)) && is_solid(ivec2(-side, -1));
                (self.look.has_cobwebs && spans && roll < 0.5)
                    .then_some(DecorKind::Cobweb { on_the_right: side > 0 })
            }
            Tile::Empty if [3, 7].contains(&(self.off_middle(cell.x) % BAY_TILES)) && roll < 0.45 => {
                // It ends above the head of whoever walks below.
                let room = self.clearance(cell, IVec2::Y).unwrap_or(LONGEST_TILES) - 2;
                let over_torch = self.has_torch(cell + IVec2::Y * (room + 1));
                (room >= 2 && !over_torch)
                    .then(|| DecorKind::Chain { length: room.min(3 + (4.0 * cell_hash(cell, 5)) as i32) })
            }
            Tile::Empty => (lined_by_ground(-1) && roll < 0.25)
                .then(|| DecorKind::CeilingProp { variant: variant(atlas::CEILING_PROP) }),
        }
    }

    /// A post stands under a platform's free end, if there is a floor close below.
    fn post(self, cell: IVec2) -> Option<DecorKind> {
        let is_end = [IVec2::X, IVec2::NEG_X].into_iter().any(|way| self.is(cell + way, Tile::Empty));
        let gap = self.clearance(cell + IVec2::Y, IVec2::Y).filter(|gap| is_end && (1..=4).contains(gap))?;
        self.has_floor(cell + IVec2::Y * gap).then_some(DecorKind::Post { length: gap + 1 })
    }

    /// Whether `cell` is the best site for a decoration that belongs `station` tiles into each bay. A site may be up to
    /// `leeway.x` tiles to the side, and loses to a better one within `leeway.y` rows.
    fn is_best_site(self, cell: IVec2, station: i32, leeway: IVec2, fits: impl Fn(IVec2) -> bool) -> bool {
        let aside =
            (cell.x - self.map.width() / 2 - station + BAY_TILES / 2).rem_euclid(BAY_TILES) - BAY_TILES / 2;
        let column = cell.x - aside;
        let rank = |it: IVec2| {
            let on_floor = self.has_floor(it + IVec2::Y);
            (!on_floor, (it.x - column).abs(), cell_hash(ivec2(self.off_middle(it.x), it.y), 6), it.x)
        };
        let mut rivals = cells(ivec2(column, cell.y) - leeway, ivec2(column, cell.y) + leeway);
        aside.abs() <= leeway.x && fits(cell) && !rivals.any(|rival| rank(rival) < rank(cell) && fits(rival))
    }

    /// The number of empty cells from `cell` along `way`, or `None` if that exceeds [`LONGEST_TILES`].
    fn clearance(self, cell: IVec2, way: IVec2) -> Option<i32> {
        (0..=LONGEST_TILES).find(|&steps| !self.is(cell + way * steps, Tile::Empty))
    }

    /// Counting from the middle gives a symmetric map symmetric decorations.
    fn off_middle(self, x: i32) -> i32 {
        (x - self.map.width() / 2).abs()
    }

    fn is_by_pickup(self, cell: IVec2) -> bool {
        self.map.pickups().iter().any(|pickup| pickup.position.distance(cell.as_vec2() + 0.5) < 2.2)
    }

    /// A goal would hide a torch, but not its light.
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
