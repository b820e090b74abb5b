//! Where a character can stand on a map, and the safe moves between those places.
//!
//! Moves are found by trying them with the real movement rules, so they follow the tuning. Each
//! floor is joined only to those near it, so time and memory grow in step with the map. On a map
//! that is too large even so, each bot surveys its own vicinity as it goes.

mod directions;
mod footholds;
mod regions;
mod rehearsal;
mod survey;
mod surveyor;
mod vicinity;

pub(super) use directions::{Directions, Wish};
pub(super) use footholds::Foothold;
pub(super) use rehearsal::{ROUGH_DT, START_SLACK_TILES, START_SLACK_TILES_PER_S, shifted};
pub(super) use vicinity::Vicinity;

use super::lobs::is_post;
use super::pilot::Move;
use crate::tuning::bot::goals::POST_TILES;
use crate::{Goal, Map, PlayerCharacter};
use cinderkeep_engine::Vec2;
use footholds::Footholds;
use surveyor::Surveyor;

/// Besides spawn points and pickups, one in this many footholds is a landmark.
const LANDMARK_SPACING: usize = 24;
/// A search through more would hold up a tick.
const MAX_FOOTHOLDS: usize = 8_192;
/// In moves tried. More would hold up the start of a match.
const MAX_EFFORT: u32 = 200_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    from: Foothold,
    pub to: Foothold,
    /// `None` for a step to the next tile of a floor.
    pub how: Option<Move>,
    cost_ms: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routes {
    pub(super) map_hash: u64,
    /// Whether these are all that the map has.
    pub(super) is_whole: bool,
    pub(super) footholds: Footholds,
    /// For each foothold, the legs that end there.
    arrivals: Vec<Vec<Leg>>,
    /// For each foothold, how many can be reached from it and back.
    region_sizes: Vec<usize>,
    landmarks: Vec<Foothold>,
    posts: Vec<Vec<Foothold>>,
}

impl Routes {
    /// Those of the whole map, or none if that is too much work.
    pub fn survey(map: &Map) -> Self {
        let whole = Surveyor::of_whole(map, MAX_FOOTHOLDS)
            .and_then(|mut surveyor| surveyor.work_until(map, MAX_EFFORT).then(|| surveyor.finish(map)));
        Self { map_hash: map.content_hash(), ..whole.unwrap_or_default() }
    }

    fn new(map: &Map, footholds: Footholds, arrivals: Vec<Vec<Leg>>, is_whole: bool) -> Self {
        let marked = map.spawns().iter().copied().chain(map.pickups().iter().map(|it| it.position));
        let mut landmarks: Vec<_> = marked.filter_map(|it| footholds.below(it)).collect();
        landmarks.extend((0..footholds.len()).step_by(LANDMARK_SPACING));
        if !is_whole {
            // A vicinity may be too small to hold any of those.
            let floors = footholds.floors_within(Vec2::ZERO, Vec2::INFINITY);
            landmarks.extend(floors.map(|floor| floor.start.midpoint(floor.end - 1)));
        }
        landmarks.sort_unstable();
        landmarks.dedup();
        let region_sizes = regions::sizes(&arrivals);
        let posts_of = |goal: &Goal| {
            let reach = POST_TILES.end + PlayerCharacter::HALF_SIZE.y + 1.0;
            let near = footholds.floors_within(goal.min - reach, goal.max + reach).flatten();
            near.filter(|at| is_post(map, footholds[*at], goal)).collect()
        };
        let posts = map.goals().iter().map(posts_of).collect();
        Self { is_whole, footholds, arrivals, region_sizes, landmarks, posts, ..Self::default() }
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
