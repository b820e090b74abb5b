//! Turns outlines into the masks of the cells that they cover.

use super::mask::{CoverageMask, SAMPLE_OFFSET, SAMPLES};
use crate::map::limits::SHAPE_CELLS;
use crate::map::tiled::cells::{Bounds, FARTHEST};
use crate::map::tiled::marks::Mark;
use crate::map::tiled::outline::{ObjectShape, Outline};
use cinderkeep_engine::glam::{DAffine2, DVec2, IVec2};

/// A line is played as a wall this thick. Along any ramp's slope, such a wall is made of whole ramps.
const LINE_TILES: f64 = 1.0;
/// A polygon that is thinner than this could lie between the samples.
const THINNEST_TILES: f64 = 1.0 / SAMPLES as f64;

/// The work that shapes may still cost, in cells.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(SHAPE_CELLS)
    }

    pub fn spend(&mut self, cells: usize) -> Result<(), String> {
        let left = self.0.checked_sub(cells);
        self.0 = left.unwrap_or(0);
        left.map(drop)
            .ok_or_else(|| "the map has too many collision shapes, or too large ones: use fewer".to_owned())
    }
}

/// The union of some polygons, in tiles.
#[derive(Default)]
pub(super) struct Region {
    polygons: Vec<Vec<DVec2>>,
    /// Whether a line was given a thickness.
    pub has_line: bool,
}

impl Region {
    /// A solid line around one of `spawns` is the wall of a room. Any other is the outline of something solid.
    pub fn add(
        &mut self,
        outline: &Outline,
        (mark, transform): (Mark, DAffine2),
        spawns: &[DVec2],
        budget: &mut Budget,
    ) -> Result<(), String> {
        let points = outline.points(transform);
        budget.spend(points.len() * SAMPLES)?;
        let (Some(first), Some(last)) = (points.first(), points.last()) else { return Ok(()) };
        let area = edges(&points).map(|[from, to]| (from - first).perp_dot(to - first)).sum::<f64>() / 2.0;
        let length: f64 = edges(&points).map(|[from, to]| from.distance(to)).sum();
        let (is_line, is_closed) =
            (matches!(outline.shape, ObjectShape::Polyline(_)), first.distance(*last) < 0.25);
        budget.spend(usize::from(is_line) * points.len() * spawns.len() / SAMPLES)?;
        let is_room = is_line && spawns.iter().any(|spawn| contains(&points, *spawn));
        let segments = || points.windows(2).map(|it| [it[0], it[1]]);
        if is_line && !mark.is_solid() {
            // A platform is the top of its wall, and a hazard lies on the floor that it is drawn along.
            let thickness = if mark == Mark::OneWay { LINE_TILES } else { -LINE_TILES };
            self.add_wall(segments().map(|[a, b]| if a.x <= b.x { [a, b] } else { [b, a] }), thickness);
        } else if is_room {
            self.add_wall(segments(), -area.signum() * LINE_TILES);
        } else if is_line && !is_closed {
            self.add_wall(segments(), (last.x - first.x).signum() * LINE_TILES);
        } else if 2.0 * area.abs() < THINNEST_TILES * length {
            self.add_wall(edges(&points), area.signum() * THINNEST_TILES);
            self.polygons.push(points);
        } else {
            self.polygons.push(points);
        }
        Ok(())
    }

    /// Thickens each segment on its right hand, which is below a segment that goes right.
    fn add_wall(&mut self, segments: impl Iterator<Item = [DVec2; 2]>, thickness: f64) {
        self.has_line = true;
        for [from, to] in segments.filter(|[from, to]| from != to) {
            let right = (to - from).perp();
            let axis = if right.y.abs() >= right.x.abs() { DVec2::Y } else { DVec2::X };
            let shift = axis * right.signum() * thickness;
            self.polygons.push(vec![from, to, to + shift, from + shift]);
        }
    }

    /// The cells that it reaches into.
    pub fn bounds(&self) -> Option<Bounds> {
        self.polygons.iter().map(|it| bounds_of(it)).reduce(Bounds::union)
    }

    /// Calls `found` for the cells of each polygon within `clip`, row by row.
    pub fn rasterise(
        &self,
        clip: Bounds,
        budget: &mut Budget,
        mut found: impl FnMut(IVec2, CoverageMask),
    ) -> Result<(), String> {
        for polygon in &self.polygons {
            let Some(bounds) = bounds_of(polygon).intersection(clip) else { continue };
            let size = bounds.size().as_usizevec2();
            budget.spend(size.x.saturating_mul(size.y))?;
            let mut masks = vec![CoverageMask::default(); size.x];
            let crossings = crossings(polygon, bounds, budget)?;
            for band in crossings.chunk_by(|first, second| first[0] / SAMPLES == second[0] / SAMPLES) {
                for [[row, start], [_, end]] in band.as_chunks().0 {
                    for (cell, mask) in
                        masks.iter_mut().enumerate().take(end.div_ceil(SAMPLES)).skip(start / SAMPLES)
                    {
                        let below =
                            |sample: usize| (1u32 << sample.saturating_sub(cell * SAMPLES).min(SAMPLES)) - 1;
                        mask.0[row % SAMPLES] |= (below(*end) - below(*start)) as u16;
                    }
                }
                for (x, mask) in (0..).zip(&mut masks).filter(|(_, it)| it.columns() != 0) {
                    found(bounds.min + IVec2::new(x, (band[0][0] / SAMPLES) as i32), std::mem::take(mask));
                }
            }
        }
        Ok(())
    }
}

/// The sorted places where the polygon's edges cross rows of samples: a row, and the first column to the right.
fn crossings(polygon: &[DVec2], bounds: Bounds, budget: &mut Budget) -> Result<Vec<[usize; 2]>, String> {
    let (mut found, size) = (Vec::new(), bounds.size().as_dvec2() * SAMPLES as f64);
    for edge in edges(polygon) {
        let [from, to] = edge.map(|it| (it - bounds.min.as_dvec2()) * SAMPLES as f64 - SAMPLE_OFFSET);
        let [first, end] = [from.y.min(to.y), from.y.max(to.y)].map(|y| y.ceil().clamp(0.0, size.y) as usize);
        budget.spend(end - first)?;
        let column = |row: usize| from.x + (row as f64 - from.y) / (to.y - from.y) * (to.x - from.x);
        found.extend((first..end).map(|row| [row, column(row).ceil().clamp(0.0, size.x) as usize]));
    }
    found.sort_unstable();
    Ok(found)
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

fn contains(polygon: &[DVec2], point: DVec2) -> bool {
    let crosses = |[from, to]: &[DVec2; 2]| {
        (from.y < point.y) != (to.y < point.y)
            && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    edges(polygon).filter(crosses).count() % 2 == 1
}

/// It leaves out a cell that the polygon reaches into by less than any sample does.
fn bounds_of(polygon: &[DVec2]) -> Bounds {
    let (far, slack) = (DVec2::splat(FARTHEST as f64), 0.25 / SAMPLES as f64);
    let (min, max) = polygon.iter().fold((far, -far), |(min, max), it| (min.min(*it), max.max(*it)));
    let [min, max] = [(min + slack).floor(), (max - slack).ceil()].map(|it| it.clamp(-far, far).as_ivec2());
    Bounds { min, max }
}
