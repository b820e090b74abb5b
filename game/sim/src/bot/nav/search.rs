//! An A* search from several goals at once.
//!
//! It runs backward from the goals, and stops when it reaches the bot. If the bot misses a jump, the search
//! resumes from where it stopped. Its buffers are reused, so it soon stops allocating.

use super::{NavEdge, NavGraph, NavNode};
use crate::tuning::movement::{FALL_TILES_PER_S, RUN_TILES_PER_S};
use cinderkeep_engine::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) struct NavGoal {
    pub node: NavNode,
    /// Added to the travel time.
    pub cost_s: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::bot) struct PathSearch {
    origin: NavNode,
    entries: Vec<SearchEntry>,
    /// The nodes whose entries `reset` must clear.
    touched: Vec<u32>,
    open: BinaryHeap<Reverse<(i32, u32)>>,
}

#[derive(Clone, Copy, Debug)]
struct SearchEntry {
    remaining_ms: i32,
    /// The next node on the path, and the index of the edge in its `edges_in`. `None` at a goal.
    next: Option<(u32, u16)>,
    is_closed: bool,
}

const UNVISITED: SearchEntry = SearchEntry { remaining_ms: i32::MAX, next: None, is_closed: false };

impl PathSearch {
    pub fn new(graph: &NavGraph) -> Self {
        let count = graph.nodes.len();
        let (touched, open) = (Vec::with_capacity(count), BinaryHeap::with_capacity(count * 2));
        Self { entries: vec![UNVISITED; count], touched, open, ..Self::default() }
    }

    /// Forgets every goal. The bot is at `origin`.
    pub fn reset(&mut self, origin: NavNode) {
        self.touched.drain(..).for_each(|at| self.entries[at as usize] = UNVISITED);
        self.open.clear();
        self.origin = origin;
    }

    /// Adds a goal, unless it is in a smaller region than the bot is, such as a pit that it could not leave.
    pub fn add(&mut self, graph: &NavGraph, NavGoal { node, cost_s }: NavGoal) {
        if graph.region_sizes[node] >= graph.region_sizes[self.origin] {
            self.relax(graph, node, SearchEntry { remaining_ms: (cost_s * 1000.0) as i32, ..UNVISITED });
        }
    }

    /// `None` at the best goal, or if none can be reached.
    pub fn next_edge(&mut self, graph: &NavGraph, node: NavNode) -> Option<NavEdge> {
        let (next, edge_index) = self.expand_until(graph, node).next?;
        Some(graph.edges_in[next as usize][usize::from(edge_index)])
    }

    pub fn has_path_from(&mut self, graph: &NavGraph, node: NavNode) -> bool {
        self.expand_until(graph, node).is_closed
    }

    fn expand_until(&mut self, graph: &NavGraph, node: NavNode) -> SearchEntry {
        while !self.entries[node].is_closed
            && let Some(Reverse((_, at))) = self.open.pop()
        {
            let entry = &mut self.entries[at as usize];
            if std::mem::replace(&mut entry.is_closed, true) {
                continue;
            }
            let remaining_ms = entry.remaining_ms;
            for (edge_index, edge) in (0..=u16::MAX).zip(&graph.edges_in[at as usize]) {
                let remaining_ms = remaining_ms.saturating_add_unsigned(edge.cost_ms);
                let entry = SearchEntry { remaining_ms, next: Some((at, edge_index)), ..UNVISITED };
                self.relax(graph, edge.from, entry);
            }
        }
        self.entries[node]
    }

    fn relax(&mut self, graph: &NavGraph, node: NavNode, better: SearchEntry) {
        let known = &mut self.entries[node];
        if known.is_closed || better.remaining_ms >= known.remaining_ms {
            return;
        }
        if std::mem::replace(known, better).remaining_ms == UNVISITED.remaining_ms {
            self.touched.push(node as u32);
        }
        let way = graph.nodes[node] - graph.nodes[self.origin];
        let least_s = (way.abs() / Vec2::new(RUN_TILES_PER_S, FALL_TILES_PER_S)).max_element();
        self.open.push(Reverse((better.remaining_ms.saturating_add((least_s * 1000.0) as i32), node as u32)));
    }
}
