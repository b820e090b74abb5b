//! The part of one cell that shapes cover, and the tile that is nearest to it.

use crate::{Tile, TileShape};
use cinderkeep_engine::glam::{DVec2, IVec2};
use std::sync::LazyLock;

/// Along each side of a cell.
pub(super) const SAMPLES: usize = 16;
/// Where a sample lies in its own square. No face of a [`TileShape`] passes near it, so rounding never decides.
pub(super) const SAMPLE_OFFSET: DVec2 = DVec2::new(0.5, 0.375);
/// A mask whose rows change less often than this is made of upright rectangles.
const SLANT_ROW_CHANGES: usize = 4;

/// The solid tiles with their masks. Of two that are equally near, the first is taken.
static TILES: LazyLock<Vec<(Tile, CoverageMask)>> = LazyLock::new(|| {
    [Tile::Solid]
        .into_iter()
        .chain(TileShape::ALL.map(Tile::Partial))
        .map(|it| (it, CoverageMask::of(it)))
        .collect()
});

/// A bit for each sample, row by row.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CoverageMask(pub [u16; SAMPLES]);

/// The tile that stands in for a mask.
#[derive(Clone, Copy)]
pub(super) struct NearestTile {
    pub tile: Tile,
    pub is_exact: bool,
    /// Whether the mask is more like an empty cell than like `tile`.
    pub is_sliver: bool,
}

impl CoverageMask {
    pub const FULL: Self = Self([u16::MAX; SAMPLES]);

    fn of(tile: Tile) -> Self {
        let point =
            |x: usize, y: usize| (DVec2::new(x as f64, y as f64) + SAMPLE_OFFSET) / SAMPLES as f64 - 0.5;
        let row = |y| (0..SAMPLES).map(|x| u16::from(tile.is_solid_at(point(x, y).as_vec2())) << x).sum();
        Self(std::array::from_fn(row))
    }

    pub fn area(self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }

    /// A bit for each column that has any sample.
    pub fn columns(self) -> u16 {
        self.0.iter().fold(0, |all, row| all | row)
    }

    /// The first row that reaches the top of at least half the occupied columns.
    pub fn top(self) -> usize {
        let mut begun = 0;
        let has_half = |row: &u16| {
            begun |= row;
            2 * begun.count_ones() >= self.columns().count_ones()
        };
        self.0.iter().position(has_half).unwrap_or(0)
    }

    /// Each direction in which it lies wholly within one half of the cell.
    pub fn sides(self) -> impl Iterator<Item = IVec2> {
        TILES.iter().filter_map(move |(tile, half)| match tile {
            Tile::Partial(shape) if !shape.is_ramp() && self.union(*half) == *half => {
                Some(-shape.normal().as_ivec2())
            }
            _ => None,
        })
    }

    pub fn fit(self) -> NearestTile {
        let distance =
            |other: Self| self.0.iter().zip(other.0).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        let spans = |it: Self| [it.columns() == u16::MAX, !it.0.contains(&0)];
        // By area alone, a level floor that is off the grid would become a row of teeth, and a pole a stack of slabs.
        let is_upright = self.0.windows(2).filter(|it| it[0] != it[1]).count() < SLANT_ROW_CHANGES;
        let suits = |(tile, mask): &&(Tile, Self)| {
            let keeps_spans = spans(self).into_iter().zip(spans(*mask)).all(|(own, its)| its || !own);
            !is_upright || keeps_spans && !matches!(tile, Tile::Partial(shape) if shape.is_ramp())
        };
        let (tile, mask) = *TILES.iter().filter(suits).min_by_key(|it| distance(it.1)).unwrap_or(&TILES[0]);
        NearestTile { tile, is_exact: mask == self, is_sliver: self.area() < distance(mask) }
    }
}
