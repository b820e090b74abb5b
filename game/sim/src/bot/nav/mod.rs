//! The navigation graph. Its nodes are the tiles that a character can stand on, and its edges are safe moves.
//!
//! Edges are found by simulating moves with the real movement rules, so they follow the tuning. Each floor is
//! joined only to those near it, so time and memory are linear in the map's size. If the map is still too
//! large, each bot builds a local graph around itself as it goes.

mod builder;
mod edge_finder;
mod local_graph;
mod move_simulation;
mod nodes;
mod regions;
mod search;

pub(super) use local_graph::LocalGraph;
pub(super) use move_simulation::{
    COARSE_DT, COARSE_RATE_HZ, START_SLACK_TILES, START_SLACK_TILES_PER_S, offset_body,
};
pub(super) use nodes::NavNode;
pub(crate) use search::NavGoal;
pub(super) use search::PathSearch;

use super::move_controller::Move;
use super::throws::is_throw_spot;
use crate::tuning::bot::goals::THROW_SPOT_TILES;
use crate::{Goal, Map, PlayerCharacter};
use builder::GraphBuilder;
use cinderkeep_engine::Vec2;
use nodes::NavNodes;

/// Besides spawn points and pickups, one in this many nodes is a patrol waypoint.
const WAYPOINT_SPACING: usize = 24;
/// A path search through more nodes would delay a tick.
const MAX_NODES: usize = 8_192;
/// In simulated moves. More would delay the start of a match.
const MAX_EFFORT: u32 = 200_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct NavEdge {
    from: NavNode,
    pub to: NavNode,
    /// `None` for a step to the next tile of a floor.
    pub how: Option<Move>,
    cost_ms: u32,
}

impl NavEdge {
    pub fn cost_s(self) -> f32 {
        self.cost_ms as f32 / 1000.0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NavGraph {
    /// Whether it covers the whole map.
    pub(super) is_whole: bool,
    pub nodes: NavNodes,
    /// For each node, the edges that end there.
    edges_in: Vec<Vec<NavEdge>>,
    /// For each node, the size of its strongly connected component.
    region_sizes: Vec<usize>,
    /// The patrol waypoints, in ascending order.
    pub waypoints: Vec<NavNode>,
    /// For each of the map's goals, the places from which to throw a prop at it.
    pub throw_spots: Vec<Vec<NavNode>>,
}

impl NavGraph {
    /// The graph of the whole map, or an empty one if that is too much work.
    pub fn build(map: &Map) -> Self {
        GraphBuilder::of_whole(map, MAX_NODES)
            .and_then(|mut builder| builder.work_until(map, MAX_EFFORT).then(|| builder.finish(map)))
            .unwrap_or_default()
    }

    fn new(map: &Map, nodes: NavNodes, edges_in: Vec<Vec<NavEdge>>, is_whole: bool) -> Self {
        let marked = map.spawns().iter().copied().chain(map.pickups().iter().map(|it| it.position));
        let mut waypoints: Vec<_> = marked.filter_map(|it| nodes.below(it)).collect();
        waypoints.extend((0..nodes.len()).step_by(WAYPOINT_SPACING));
        if !is_whole {
            // A local graph may be too small to hold any of those.
            let floors = nodes.floors_within(Vec2::ZERO, Vec2::INFINITY);
            waypoints.extend(floors.map(|floor| floor.start.midpoint(floor.end - 1)));
        }
        waypoints.sort_unstable();
        waypoints.dedup();
        let region_sizes = regions::sizes(&edges_in);
        let spots_of = |goal: &Goal| {
            let reach = THROW_SPOT_TILES.end + PlayerCharacter::HALF_SIZE.y + 1.0;
            let near = nodes.floors_within(goal.min - reach, goal.max + reach).flatten();
            near.filter(|at| is_throw_spot(map, nodes[*at], goal)).collect()
        };
        let throw_spots = map.goals().iter().map(spots_of).collect();
        Self { is_whole, nodes, edges_in, region_sizes, waypoints, throw_spots }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_to_stand_on_a_built_in_map_can_be_reached_from_every_other() {
        for name in Map::built_in_names() {
            let map = Map::built_in(name).unwrap();
            let mut graph = NavGraph::build(&map);
            assert_eq!(graph.is_whole, name != "citadel");
            if let Some(mut builder) = GraphBuilder::of_whole(&map, usize::MAX).filter(|_| !graph.is_whole) {
                builder.work_until(&map, u32::MAX);
                graph = builder.finish(&map);
            }
            let NavGraph { nodes, region_sizes, .. } = graph;
            assert!(nodes.len() > map.width() as usize);
            let cut_off = (0..nodes.len()).filter(|at| region_sizes[*at] <= nodes.len() / 2);
            assert_eq!(cut_off.map(|at| nodes[at]).collect::<Vec<_>>(), [], "on {name}");
        }
    }
}
