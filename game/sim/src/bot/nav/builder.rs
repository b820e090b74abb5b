//! Builds a navigation graph incrementally, so that the work can be spread over ticks.

use super::edge_finder::EdgeFinder;
use super::nodes::{Floor, NavNodes};
use super::{NavEdge, NavGraph};
use crate::Map;
use crate::tuning::movement::RUN_TILES_PER_S;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::cell::Cell;

/// A local graph joins each floor to at most this many, or a dense cluster would use up all the effort.
const NEAREST_FLOORS: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct GraphBuilder {
    nodes: NavNodes,
    edges_in: Vec<Vec<NavEdge>>,
    /// The floors still to process, the next one last.
    floors: Vec<Floor>,
    /// The pairs still to join for the current floor, the next one last.
    pairs: Vec<(Floor, Floor)>,
    is_whole: bool,
    /// The work done so far, in simulated moves.
    pub effort: u32,
}

impl GraphBuilder {
    pub fn of_whole(map: &Map, max_nodes: usize) -> Option<Self> {
        NavNodes::between(map, IVec2::ZERO, IVec2::MAX, max_nodes).map(|it| Self::new(it, true))
    }

    /// Works outward from `centre`, so that what is done first is of most use.
    pub fn around(map: &Map, centre: Vec2, half_tiles: Vec2) -> Self {
        let [min, end] = [centre - half_tiles, centre + half_tiles].map(|it| it.as_ivec2());
        let mut new = Self::new(NavNodes::between(map, min, end, usize::MAX).unwrap_or_default(), false);
        let distance = |floor: &Floor| new.nodes.tiles_to(floor, centre);
        new.floors.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        new
    }

    fn new(nodes: NavNodes, is_whole: bool) -> Self {
        let mut floors: Vec<_> = nodes.floors_within(Vec2::ZERO, Vec2::INFINITY).collect();
        floors.reverse();
        let edges_in = vec![Vec::new(); nodes.len()];
        Self { nodes, edges_in, floors, pairs: Vec::new(), is_whole, effort: 0 }
    }

    /// How far from `point` the next floor is.
    pub fn tiles_to_next(&self, point: Vec2) -> f32 {
        self.floors.last().map_or(f32::INFINITY, |floor| self.nodes.tiles_to(floor, point))
    }

    /// Works until its effort comes to `total`, and returns whether it ran out of floors first.
    pub fn work_until(&mut self, map: &Map, total: u32) -> bool {
        let effort = Cell::new(self.effort);
        let finder = EdgeFinder { map, nodes: &self.nodes, effort: &effort };
        let mut found = |edge: NavEdge| self.edges_in[edge.to].push(edge);
        while effort.get() < total {
            if let Some((floor, other)) = self.pairs.pop() {
                finder.join(&floor, &other, &mut found);
                continue;
            }
            let Some(floor) = self.floors.pop() else { break };
            for right in floor.clone().skip(1) {
                let tiles = (self.nodes[right] - self.nodes[right - 1]).abs().max_element();
                let cost_ms = (tiles * 1000.0 / RUN_TILES_PER_S) as u32;
                found(NavEdge { from: right - 1, to: right, how: None, cost_ms });
                found(NavEdge { from: right, to: right - 1, how: None, cost_ms });
            }
            let mut others = finder.neighbours(&floor);
            if !self.is_whole {
                others.sort_by_cached_key(|other| self.nodes.gap_between(&floor, other) as u32);
                others.truncate(NEAREST_FLOORS);
            }
            self.pairs.extend(others.into_iter().rev().map(|other| (floor.clone(), other)));
            effort.set(effort.get() + 1);
        }
        self.effort = effort.get();
        self.floors.is_empty() && self.pairs.is_empty()
    }

    /// Floors that were not processed have no outgoing edges, so a bot avoids them as it does pits.
    pub fn finish(self, map: &Map) -> NavGraph {
        NavGraph::new(map, self.nodes, self.edges_in, self.is_whole)
    }
}
