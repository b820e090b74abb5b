//! Dual-grid autotiling. Each tile is centred where four cells meet, and is chosen by which of them are filled, so
//! sixteen cases cover every edge and corner.

use super::atlas::Strip;
use super::cells;
use crate::world::render::{Canvas, Sheet};
use cinderkeep_engine::glam::{IVec2, ivec2};

/// A case's pattern repeats after so many tiles.
const PATTERN: IVec2 = ivec2(8, 4);

/// Tiles that lie side by side on the sheet too, and so make one sprite.
#[derive(Debug, PartialEq)]
struct TileRun {
    corner: IVec2,
    filled: u8,
    count: u16,
}

pub fn draw(canvas: &mut Canvas, sheet: Sheet, strip: Strip, is_filled: impl Fn(IVec2) -> bool) {
    let (min, max) = canvas.projection().bounds();
    for run in runs(min.round().as_ivec2(), max.round().as_ivec2(), &is_filled) {
        let sprite = strip.tiles(sheet, 0, tile(run.filled, run.corner), run.count);
        canvas.sprite(sprite, run.corner.as_vec2() - 0.5);
    }
}

/// Where on a strip the tile for a corner of the grid is.
pub fn tile(filled: u8, corner: IVec2) -> IVec2 {
    ivec2((filled % 4).into(), (filled / 4).into()) * PATTERN + corner.rem_euclid(PATTERN)
}

/// A bit for each cell around `corner`, in reading order.
fn case(corner: IVec2, is_filled: impl Fn(IVec2) -> bool) -> u8 {
    cells(corner - 1, corner).enumerate().map(|(bit, cell)| u8::from(is_filled(cell)) << bit).sum()
}

fn runs(min: IVec2, max: IVec2, is_filled: &impl Fn(IVec2) -> bool) -> impl Iterator<Item = TileRun> {
    let cases = cells(min, max).map(move |corner| (corner, case(corner, is_filled)));
    let mut cases = cases.filter(|&(_, filled)| filled != 0).peekable();
    std::iter::from_fn(move || {
        let (corner, filled) = cases.next()?;
        let mut count = 1;
        while (corner.x + count) % PATTERN.x != 0
            && cases.next_if_eq(&(corner + IVec2::X * count, filled)).is_some()
        {
            count += 1;
        }
        Some(TileRun { corner, filled, count: count as u16 })
    })
}

#[cfg(test)]
mod tests {
    use super::super::cell_hash;
    use super::*;

    #[test]
    fn a_lone_block_is_four_outer_corners_and_a_lone_hole_four_inner_ones() {
        let around = |is_filled: fn(IVec2) -> bool| -> Vec<u8> {
            cells(IVec2::ZERO, IVec2::ONE).map(|corner| case(corner, is_filled)).collect()
        };
        assert_eq!(around(|cell| cell == IVec2::ZERO), [8, 4, 2, 1]);
        assert_eq!(around(|cell| cell != IVec2::ZERO), [7, 11, 13, 14]);
    }

    #[test]
    fn runs_show_the_same_tiles_as_drawing_each_by_itself() {
        let (min, max, is_filled) =
            (ivec2(-21, -9), ivec2(20, 9), |cell: IVec2| cell_hash(cell / ivec2(5, 2), 0) < 0.6);
        let one_by_one: Vec<_> = cells(min, max)
            .filter(|&corner| case(corner, is_filled) != 0)
            .map(|corner| (corner, tile(case(corner, is_filled), corner)))
            .collect();
        let steps = |run: TileRun| {
            let first = tile(run.filled, run.corner);
            (0..run.count.into()).map(move |x| (run.corner + ivec2(x, 0), first + ivec2(x, 0)))
        };
        assert_eq!(runs(min, max, &is_filled).flat_map(steps).collect::<Vec<_>>(), one_by_one);
        assert!(runs(min, max, &is_filled).count() < one_by_one.len() / 2);
    }
}
