//! Tracks which waypoints a bot has visited lately, so that its patrol covers the whole map.

use super::nav::{NavGraph, NavNode};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::collections::VecDeque;

const CELL_TILES: Vec2 = Vec2::new(8.0, 4.0);
const RECENT_CELLS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Patrol {
    visited: Vec<bool>,
    /// The coarse cells that the bot has stood in. Unlike waypoints, they outlast a local graph.
    recent: VecDeque<IVec2>,
}

impl Patrol {
    /// Starts on a graph, or switches to a new local graph of the same map.
    pub fn move_to(&mut self, graph: &NavGraph) {
        let is_recent = |node: &NavNode| self.recent.contains(&cell_of(graph, *node));
        self.visited = graph.waypoints.iter().map(is_recent).collect();
    }

    pub fn visit(&mut self, graph: &NavGraph, node: NavNode) {
        if let Ok(waypoint) = graph.waypoints.binary_search(&node) {
            self.visited[waypoint] = true;
        }
        if !graph.is_whole && !self.recent.contains(&cell_of(graph, node)) {
            self.recent.truncate(RECENT_CELLS - 1);
            self.recent.push_front(cell_of(graph, node));
        }
    }

    pub fn unvisited(&self, graph: &NavGraph) -> impl Iterator<Item = NavNode> {
        let waypoints = graph.waypoints.iter().zip(&self.visited);
        waypoints.filter(|(_, visited)| !**visited).map(|(node, _)| *node)
    }

    pub fn reset(&mut self) {
        self.visited.fill(false);
        self.recent.clear();
    }
}

fn cell_of(graph: &NavGraph, node: NavNode) -> IVec2 {
    (graph.nodes[node] / CELL_TILES).as_ivec2()
}
