//! Presses waiting for a tick: on a client between frames, on the server when they arrive late.

use crate::{Tick, TickRate};
use std::collections::VecDeque;

/// Sets of presses in order, each with a bit for each button, and the tick at which it was made.
pub(crate) struct PressQueue {
    waiting: VecDeque<(Tick, u32)>,
    /// Presses that waited over a second. Acting on them would surprise the player.
    pub dropped: u64,
}

impl Default for PressQueue {
    fn default() -> Self {
        Self { waiting: VecDeque::with_capacity(super::USUAL_FRAMES), dropped: 0 }
    }
}

impl PressQueue {
    /// A second of presses at any rate that a person or a display can reach.
    const CAPACITY: usize = 256;

    pub fn push(&mut self, made: Tick, presses: u32, rate: TickRate) {
        if presses == 0 {
            return;
        }
        let full = self.waiting.len() == Self::CAPACITY;
        match self.waiting.back_mut() {
            // Presses of different buttons made close together can share a tick.
            Some((first, set)) if *set & presses == 0 && made.since(*first) <= rate.hz() / 20 => {
                *set |= presses
            }
            _ if full => self.dropped += u64::from(presses.count_ones()),
            _ => self.waiting.push_back((made, presses)),
        }
    }

    /// The presses for the tick `now`.
    pub fn pop(&mut self, now: Tick, rate: TickRate) -> u32 {
        while let Some((made, presses)) = self.waiting.pop_front() {
            if now.since(made) <= rate.hz() {
                return presses;
            }
            self.dropped += u64::from(presses.count_ones());
        }
        0
    }
}
