//! Which landmarks a bot has been to lately, so that its strolls cover the whole map.

use super::routes::{Foothold, Routes};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::collections::VecDeque;

const PATCH_TILES: Vec2 = Vec2::new(8.0, 4.0);
const TRAIL_PATCHES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Tour {
    visited: Vec<bool>,
    /// The patches of the map that it stood in. Each vicinity has other landmarks, but these last.
    trail: VecDeque<IVec2>,
}

impl Tour {
    pub fn new(routes: &Routes) -> Self {
        Self { visited: vec![false; routes.landmarks().len()], trail: VecDeque::new() }
    }

    /// Goes on among the landmarks of another part of the same map.
    pub fn move_to(&mut self, routes: &Routes) {
        let is_on_trail = |place: &Foothold| self.trail.contains(&patch(routes, *place));
        self.visited = routes.landmarks().iter().map(is_on_trail).collect();
    }

    pub fn visit(&mut self, routes: &Routes, place: Foothold) {
        if let Ok(landmark) = routes.landmarks().binary_search(&place) {
            self.visited[landmark] = true;
        }
        if !routes.is_whole && !self.trail.contains(&patch(routes, place)) {
            self.trail.truncate(TRAIL_PATCHES - 1);
            self.trail.push_front(patch(routes, place));
        }
    }

    pub fn unvisited(&self, routes: &Routes) -> impl Iterator<Item = Foothold> {
        let landmarks = routes.landmarks().iter().zip(&self.visited);
        landmarks.filter(|(_, visited)| !**visited).map(|(place, _)| *place)
    }

    pub fn start_over(&mut self) {
        self.visited.fill(false);
        self.trail.clear();
    }
}

fn patch(routes: &Routes, place: Foothold) -> IVec2 {
    (routes.footholds[place] / PATCH_TILES).as_ivec2()
}
