//! The way to the best of several wishes.
//!
//! The search runs from the wishes toward the bot, and stops when it gets there. If the bot misses a
//! jump, it goes on from where it stopped. Its buffers are kept, so it soon allocates nothing.

use super::{Foothold, Leg, Routes};
use crate::tuning::movement::{FALL_TILES_PER_S, RUN_TILES_PER_S};
use cinderkeep_engine::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A place that a bot would go to.
pub(in crate::bot) struct Wish {
    pub place: Foothold,
    /// How much further away it counts as being.
    pub reluctance_s: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::bot) struct Directions {
    origin: Foothold,
    signposts: Vec<Signpost>,
    /// The footholds whose signposts are not blank.
    touched: Vec<u32>,
    frontier: BinaryHeap<Reverse<(i32, u32)>>,
}

#[derive(Clone, Copy, Debug)]
struct Signpost {
    rest_ms: i32,
    /// The next foothold, and which of its arrivals leads there. `None` at a wish.
    next: Option<(u32, u16)>,
    is_final: bool,
}

const BLANK: Signpost = Signpost { rest_ms: i32::MAX, next: None, is_final: false };

impl Directions {
    pub fn new(routes: &Routes) -> Self {
        let count = routes.footholds.len();
        let (touched, frontier) = (Vec::with_capacity(count), BinaryHeap::with_capacity(count * 2));
        Self { signposts: vec![BLANK; count], touched, frontier, ..Self::default() }
    }

    /// Forgets every wish. The bot is at `origin`.
    pub fn start_over(&mut self, origin: Foothold) {
        self.touched.drain(..).for_each(|at| self.signposts[at as usize] = BLANK);
        self.frontier.clear();
        self.origin = origin;
    }

    /// Adds `wish`, unless going there would leave the bot with less of the map, as in a pit.
    pub fn add(&mut self, routes: &Routes, Wish { place, reluctance_s }: Wish) {
        if routes.region_sizes[place] >= routes.region_sizes[self.origin] {
            self.offer(routes, place, Signpost { rest_ms: (reluctance_s * 1000.0) as i32, ..BLANK });
        }
    }

    /// `None` at the best wish, or if none can be reached.
    pub fn leg_from(&mut self, routes: &Routes, place: Foothold) -> Option<Leg> {
        let (next, arrival) = self.settle(routes, place).next?;
        Some(routes.arrivals[next as usize][usize::from(arrival)])
    }

    pub fn lead_anywhere_from(&mut self, routes: &Routes, place: Foothold) -> bool {
        self.settle(routes, place).is_final
    }

    fn settle(&mut self, routes: &Routes, place: Foothold) -> Signpost {
        while !self.signposts[place].is_final
            && let Some(Reverse((_, at))) = self.frontier.pop()
        {
            let signpost = &mut self.signposts[at as usize];
            if std::mem::replace(&mut signpost.is_final, true) {
                continue;
            }
            let rest_ms = signpost.rest_ms;
            for (arrival, leg) in (0..=u16::MAX).zip(&routes.arrivals[at as usize]) {
                let rest_ms = rest_ms.saturating_add_unsigned(leg.cost_ms);
                self.offer(routes, leg.from, Signpost { rest_ms, next: Some((at, arrival)), ..BLANK });
            }
        }
        self.signposts[place]
    }

    fn offer(&mut self, routes: &Routes, place: Foothold, better: Signpost) {
        let known = &mut self.signposts[place];
        if known.is_final || better.rest_ms >= known.rest_ms {
            return;
        }
        if std::mem::replace(known, better).rest_ms == BLANK.rest_ms {
            self.touched.push(place as u32);
        }
        let way = routes.footholds[place] - routes.footholds[self.origin];
        let least_s = (way.abs() / Vec2::new(RUN_TILES_PER_S, FALL_TILES_PER_S)).max_element();
        self.frontier.push(Reverse((better.rest_ms.saturating_add((least_s * 1000.0) as i32), place as u32)));
    }
}
