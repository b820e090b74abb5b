//! The tiles that a character can stand on unharmed, found by place without a search.

use crate::map::Platforms;
use crate::rules::is_in_hazard;
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::ops::{Index, Range};

const HALF_SIZE: Vec2 = PlayerCharacter::HALF_SIZE;
/// How far under a point in the air a foothold is looked for.
const BELOW_TILES: i32 = 12;

/// An index into the footholds, which are listed row by row.
pub(in crate::bot) type Foothold = usize;
/// An unbroken row of footholds.
pub(in crate::bot) type Floor = Range<Foothold>;

#[derive(Clone, Debug)]
pub(in crate::bot) struct Footholds {
    size: IVec2,
    /// The centre of a character on each.
    places: Vec<Vec2>,
    /// The floor of each.
    floors: Vec<Floor>,
    /// For each cell, and the end of the map, how many footholds come before it.
    before: Vec<u32>,
}

impl Footholds {
    pub fn of(map: &Map) -> Self {
        let (mut places, mut before) = (Vec::new(), vec![0]);
        for (x, y) in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y))) {
            let centre = Vec2::new(x as f32 + 0.5, (y + 1) as f32 - HALF_SIZE.y);
            let fits = || !map.overlaps(centre, HALF_SIZE, Tile::Solid) && !is_in_hazard(map, centre);
            if map.carries(x, y + 1, Platforms::Block) && fits() {
                places.push(centre);
            }
            before.push(places.len() as u32);
        }
        let mut floors = Vec::with_capacity(places.len());
        for floor in places.chunk_by(|left, right| *right - *left == Vec2::X) {
            let range = floors.len()..floors.len() + floor.len();
            floors.resize(range.end, range);
        }
        Self { size: IVec2::new(map.width(), map.height()), places, floors, before }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn floor_of(&self, place: Foothold) -> Floor {
        self.floors[place].clone()
    }

    /// The one that a body at `position` stands on, if only with a toe, or is about to.
    pub fn under(&self, position: Vec2) -> Option<Foothold> {
        self.first_down(position, 2)
    }

    /// The first one down from `position`, whatever is in between.
    pub fn below(&self, position: Vec2) -> Option<Foothold> {
        self.first_down(position, BELOW_TILES)
    }

    fn first_down(&self, position: Vec2, rows: i32) -> Option<Foothold> {
        let top = (position.y + HALF_SIZE.y / 2.0).floor() as i32;
        (top..top.saturating_add(rows)).find_map(|y| {
            let column = |offset: f32| (position.x + offset).floor() as i32;
            [0.0, -HALF_SIZE.x, HALF_SIZE.x]
                .into_iter()
                .find_map(|it| self.in_row(y, column(it), column(it)).next())
        })
    }

    /// Every floor with a foothold between two corners.
    pub fn floors_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Floor> {
        let (min, max) = (min.floor().as_ivec2(), max.floor().as_ivec2());
        (min.y.max(0)..=max.y.min(self.size.y)).flat_map(move |y| {
            let row = self.in_row(y, min.x, max.x);
            let first = row.start;
            row.filter(move |at| *at == first || self.floors[*at].start == *at).map(|at| self.floor_of(at))
        })
    }

    /// The foothold of `floor` that is nearest to `x`.
    pub fn nearest_on(&self, floor: &Floor, x: f32) -> Foothold {
        floor.start + ((x - self[floor.start].x).round() as usize).min(floor.len() - 1)
    }

    /// The same, but off the very ends where there is room.
    pub fn landing_on(&self, floor: &Floor, x: f32) -> Foothold {
        let margin = usize::from(floor.len() >= 3);
        self.nearest_on(&(floor.start + margin..floor.end - margin), x)
    }

    /// Those in row `y`, from the column `left` to `right`.
    fn in_row(&self, y: i32, left: i32, right: i32) -> Range<Foothold> {
        if !(0..self.size.y).contains(&y) {
            return 0..0;
        }
        let before = |x: i32| self.before[(y * self.size.x + x.clamp(0, self.size.x)) as usize] as usize;
        before(left)..before(right.saturating_add(1))
    }
}

impl Index<Foothold> for Footholds {
    type Output = Vec2;

    fn index(&self, place: Foothold) -> &Vec2 {
        &self.places[place]
    }
}
