//! A survey in progress, which can be put down and taken up again.

use super::footholds::{Floor, Footholds};
use super::survey::Survey;
use super::{Leg, Routes};
use crate::Map;
use crate::tuning::movement::RUN_TILES_PER_S;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::cell::Cell;

const STEP_MS: u32 = (1000.0 / RUN_TILES_PER_S) as u32;
/// In a vicinity a floor is joined to no more, or a thicket of them would use up all the effort.
const NEAREST_FLOORS: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Surveyor {
    footholds: Footholds,
    arrivals: Vec<Vec<Leg>>,
    /// Those not yet begun, the next one last.
    floors: Vec<Floor>,
    /// What the floor in hand is yet to be joined to, the next one last.
    pairs: Vec<(Floor, Floor)>,
    is_whole: bool,
    effort: u32,
}

impl Surveyor {
    pub fn of_whole(map: &Map, max_footholds: usize) -> Option<Self> {
        Footholds::between(map, IVec2::ZERO, IVec2::MAX, max_footholds).map(|it| Self::new(it, true))
    }

    /// Works outward from `centre`, so that what is done first is of most use.
    pub fn around(map: &Map, centre: Vec2, half_tiles: Vec2) -> Self {
        let [min, end] = [centre - half_tiles, centre + half_tiles].map(|it| it.as_ivec2());
        let mut new = Self::new(Footholds::between(map, min, end, usize::MAX).unwrap_or_default(), false);
        let distance = |floor: &Floor| new.footholds.tiles_to(floor, centre);
        new.floors.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        new
    }

    fn new(footholds: Footholds, is_whole: bool) -> Self {
        let mut floors: Vec<_> = footholds.floors_within(Vec2::ZERO, Vec2::INFINITY).collect();
        floors.reverse();
        let arrivals = vec![Vec::new(); footholds.len()];
        Self { footholds, arrivals, floors, pairs: Vec::new(), is_whole, effort: 0 }
    }

    /// The moves that it has tried so far.
    pub fn effort(&self) -> u32 {
        self.effort
    }

    /// How far from `point` the next floor is.
    pub fn tiles_to_next(&self, point: Vec2) -> f32 {
        self.floors.last().map_or(f32::INFINITY, |floor| self.footholds.tiles_to(floor, point))
    }

    /// Works until its effort comes to `total`, and returns whether it ran out of floors first.
    pub fn work_until(&mut self, map: &Map, total: u32) -> bool {
        let effort = Cell::new(self.effort);
        let survey = Survey { map, footholds: &self.footholds, effort: &effort };
        let mut found = |leg: Leg| self.arrivals[leg.to].push(leg);
        while effort.get() < total {
            if let Some((floor, other)) = self.pairs.pop() {
                survey.join(&floor, &other, &mut found);
                continue;
            }
            let Some(floor) = self.floors.pop() else { break };
            for right in floor.clone().skip(1) {
                found(Leg { from: right - 1, to: right, how: None, cost_ms: STEP_MS });
                found(Leg { from: right, to: right - 1, how: None, cost_ms: STEP_MS });
            }
            let mut others = survey.neighbours(&floor);
            if !self.is_whole {
                others.sort_by_cached_key(|other| self.footholds.gap_between(&floor, other) as u32);
                others.truncate(NEAREST_FLOORS);
            }
            self.pairs.extend(others.into_iter().rev().map(|other| (floor.clone(), other)));
            effort.set(effort.get() + 1);
        }
        self.effort = effort.get();
        self.floors.is_empty() && self.pairs.is_empty()
    }

    /// No leg leaves a floor that it did not get to, so a bot shuns those as it does pits.
    pub fn finish(self, map: &Map) -> Routes {
        Routes::new(map, self.footholds, self.arrivals, self.is_whole)
    }
}
