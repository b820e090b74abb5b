//! Button presses that wait for a tick: on a client between frames, and on the server when they arrive late.

use crate::{Tick, TickRate};
use std::collections::VecDeque;

/// Whether a press made for the tick `made` is too old at `now`. Acting on it would surprise the player.
pub(crate) fn has_expired(made: Tick, now: Tick, rate: TickRate) -> bool {
    now.since(made) > rate.hz()
}

/// Queues whole inputs and releases one a tick, since a press needs the values that it was made with: its aim, or
/// the variant that holds its button.
pub(crate) struct PressQueue<T> {
    /// With the tick at which each was made, and its number of presses.
    waiting: VecDeque<(Tick, u32, T)>,
    pub dropped: u64,
}

impl<T> Default for PressQueue<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::with_capacity(super::USUAL_FRAMES), dropped: 0 }
    }
}

impl<T> PressQueue<T> {
    /// A second of presses at any rate that a person or a display can reach.
    const CAPACITY: usize = 256;

    /// Calls `input` only if there are `presses` to keep.
    pub fn push(&mut self, made: Tick, presses: u32, input: impl FnOnce() -> T) {
        if self.waiting.len() == Self::CAPACITY {
            self.dropped += u64::from(presses);
        } else if presses > 0 {
            self.waiting.push_back((made, presses, input()));
        }
    }

    /// The input for the tick `now`, and its number of presses.
    pub fn pop(&mut self, now: Tick, rate: TickRate) -> Option<(T, u32)> {
        while let Some((made, presses, input)) = self.waiting.pop_front() {
            if !has_expired(made, now, rate) {
                return Some((input, presses));
            }
            self.dropped += u64::from(presses);
        }
        None
    }

    pub fn newest_mut(&mut self) -> Option<&mut T> {
        self.waiting.back_mut().map(|(.., input)| input)
    }
}
