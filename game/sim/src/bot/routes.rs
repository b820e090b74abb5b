//! Where a character can stand on a map, and the safe moves between those places.
//!
//! Moves are found by trying them with the real movement rules, so they follow the tuning.

use super::pilot::{Move, Pilot};
use crate::map::Platforms;
use crate::rules::{Body, is_in_hazard};
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::{Tick, TickRate, Vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The furthest moves that are tried.
const REACH_ACROSS_TILES: f32 = 7.0;
const REACH_UP_TILES: f32 = 6.0;
const REACH_DOWN_TILES: f32 = 10.0;
/// What lining up for a jump or a fall costs.
const LINE_UP_MS: u32 = 200;
/// A move must work from this far off the middle of its foothold, and at this speed.
pub(super) const START_SLACK_TILES: f32 = 0.25;
pub(super) const START_SLACK_TILES_PER_S: f32 = 4.0;

/// An index into the footholds.
pub(super) type Foothold = usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub from: Foothold,
    pub to: Foothold,
    pub how: Move,
    /// Whether it is a step to the next tile of a floor, which needs no lining up.
    pub is_step: bool,
    cost_ms: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Routes {
    /// The centre of a character on each tile that it can stand on unharmed.
    footholds: Vec<Vec2>,
    /// For each foothold, the legs that end there.
    arrivals: Vec<Vec<Leg>>,
}

impl Routes {
    pub fn survey(map: &Map) -> Self {
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        let footholds: Vec<Vec2> = cells.filter_map(|(x, y)| foothold_in(map, x, y)).collect();
        let legs_to =
            |to| (0..footholds.len()).filter_map(|from| find_leg(map, &footholds, from, to)).collect();
        let arrivals = (0..footholds.len()).map(legs_to).collect();
        Self { footholds, arrivals }
    }

    pub(super) fn footholds(&self) -> &[Vec2] {
        &self.footholds
    }

    pub(super) fn nearest(&self, position: Vec2) -> Option<Foothold> {
        let distance = |at: &Foothold| self.footholds[*at].distance_squared(position);
        (0..self.footholds.len()).min_by(|first, second| distance(first).total_cmp(&distance(second)))
    }

    /// For each foothold, the first leg of the quickest way to `goal`, if there is one.
    pub(super) fn toward(&self, goal: Foothold) -> Vec<Option<Leg>> {
        let mut first_legs = vec![None; self.footholds.len()];
        let mut best_ms = vec![u32::MAX; self.footholds.len()];
        best_ms[goal] = 0;
        let mut frontier = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((rest_ms, at))) = frontier.pop() {
            for leg in &self.arrivals[at] {
                let total_ms = rest_ms + leg.cost_ms;
                if total_ms < best_ms[leg.from] {
                    (best_ms[leg.from], first_legs[leg.from]) = (total_ms, Some(*leg));
                    frontier.push(Reverse((total_ms, leg.from)));
                }
            }
        }
        first_legs
    }
}

fn foothold_in(map: &Map, x: i32, y: i32) -> Option<Vec2> {
    let centre = Vec2::new(x as f32 + 0.5, (y + 1) as f32 - PlayerCharacter::HALF_SIZE.y);
    let fits = !map.overlaps(centre, PlayerCharacter::HALF_SIZE, Tile::Solid) && !is_in_hazard(map, centre);
    (fits && map.carries(x, y + 1, Platforms::Block)).then_some(centre)
}

fn find_leg(map: &Map, footholds: &[Vec2], from: Foothold, to: Foothold) -> Option<Leg> {
    let (start, end) = (footholds[from], footholds[to]);
    let way = end - start;
    if way.x.abs() > REACH_ACROSS_TILES || !(-REACH_UP_TILES..=REACH_DOWN_TILES).contains(&way.y) {
        return None;
    }
    // Footholds are listed row by row, so those of one unbroken floor are as far apart as their indices.
    if way.y == 0.0 && way.x.abs() == from.abs_diff(to) as f32 {
        let cost_ms = (1000.0 / crate::tuning::movement::RUN_TILES_PER_S) as u32;
        return (from.abs_diff(to) == 1).then_some(Leg { from, to, how: Move::Walk, is_step: true, cost_ms });
    }
    let moves: &[Move] = if way.y > 0.0 { &[Move::Walk, Move::Leap] } else { &[Move::Leap, Move::Climb] };
    moves.iter().find_map(|&how| {
        let attempt = |side: f32| {
            let body = Body::standing(
                start + Vec2::X * side * START_SLACK_TILES,
                Vec2::X * side * START_SLACK_TILES_PER_S,
            );
            rehearse(map, body, how, end)
        };
        let seconds = attempt(-1.0)?.max(attempt(1.0)?);
        Some(Leg { from, to, how, is_step: false, cost_ms: (seconds * 1000.0) as u32 + LINE_UP_MS })
    })
}

/// The seconds that a move takes, if it ends at `destination` unharmed.
fn rehearse(map: &Map, mut body: Body, how: Move, destination: Vec2) -> Option<f32> {
    let (mut pilot, mut now, rate) = (Pilot::new(how, destination), Tick(0), TickRate::default());
    while !pilot.is_done(&body) {
        now = now + 1;
        body.step(map, &pilot.steer(&body, rate.dt()), now, rate);
        if pilot.is_stuck() || is_in_hazard(map, body.position) {
            return None;
        }
    }
    (body.position.distance(destination) < 0.5).then_some(pilot.elapsed_s())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_to_stand_on_a_built_in_map_can_be_reached_from_every_other() {
        for built_in in cinderkeep_assets::MAPS {
            let routes = Routes::survey(&Map::built_in(built_in.name).unwrap());
            assert!(routes.footholds.len() > 100);
            for (goal, place) in routes.footholds.iter().enumerate() {
                let cut_off = routes.toward(goal).iter().filter(|leg| leg.is_none()).count() - 1;
                assert_eq!(cut_off, 0, "{}: footholds with no way to {place}", built_in.name);
            }
        }
    }
}
