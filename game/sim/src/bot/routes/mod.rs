//! Where a character can stand on a map, and the safe moves between those places.
//!
//! Moves are found by trying them with the real movement rules, so they follow the tuning. Each
//! floor is joined only to those near it, so time and memory grow in step with the map.

mod directions;
mod footholds;
mod regions;
mod rehearsal;
mod survey;

pub(super) use directions::{Directions, Wish};
pub(super) use footholds::Foothold;
pub(super) use rehearsal::{ROUGH_DT, START_SLACK_TILES, START_SLACK_TILES_PER_S, shifted};

use super::lobs::is_post;
use super::pilot::Move;
use crate::Map;
use footholds::Footholds;

/// Besides spawn points and pickups, one in this many footholds is a landmark.
const LANDMARK_SPACING: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    from: Foothold,
    pub to: Foothold,
    /// `None` for a step to the next tile of a floor.
    pub how: Option<Move>,
    cost_ms: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Routes {
    map_hash: u64,
    pub(super) footholds: Footholds,
    /// For each foothold, the legs that end there.
    arrivals: Vec<Vec<Leg>>,
    /// For each foothold, how many can be reached from it and back.
    region_sizes: Vec<usize>,
    landmarks: Vec<Foothold>,
    posts: Vec<Vec<Foothold>>,
}

impl Routes {
    pub fn survey(map: &Map) -> Self {
        let footholds = Footholds::of(map);
        let mut arrivals = vec![Vec::new(); footholds.len()];
        survey::find_legs(map, &footholds, |leg| arrivals[leg.to].push(leg));

        let marked = map.spawns().iter().copied().chain(map.pickups().iter().map(|it| it.position));
        let mut landmarks: Vec<_> = marked.filter_map(|it| footholds.below(it)).collect();
        landmarks.extend((0..footholds.len()).step_by(LANDMARK_SPACING));
        landmarks.sort_unstable();
        landmarks.dedup();
        let region_sizes = regions::sizes(&arrivals);
        let posts_of = |goal| (0..footholds.len()).filter(|at| is_post(map, footholds[*at], goal)).collect();
        let posts = map.goals().iter().map(posts_of).collect();
        Self { map_hash: map.content_hash(), footholds, arrivals, region_sizes, landmarks, posts }
    }

    /// The places from which to throw a prop at the map's goal with this index.
    pub(super) fn posts(&self, goal: usize) -> &[Foothold] {
        &self.posts[goal]
    }

    /// Places all over the map that are worth a visit, in ascending order.
    pub(super) fn landmarks(&self) -> &[Foothold] {
        &self.landmarks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_to_stand_on_a_built_in_map_can_be_reached_from_every_other() {
        for name in Map::built_in_names() {
            let Routes { footholds, region_sizes, .. } = Routes::survey(&Map::built_in(name).unwrap());
            assert!(footholds.len() > 100);
            let cut_off = (0..footholds.len()).filter(|at| region_sizes[*at] <= footholds.len() / 2);
            assert_eq!(cut_off.map(|at| footholds[at]).collect::<Vec<_>>(), [], "on {name}");
        }
    }
}
