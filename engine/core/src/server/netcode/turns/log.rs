//! The last few seconds of encoded turns, as one byte stream that all clients share.

use crate::networked::layout::Layout;
use crate::wire::turn::{Inputs, Turn};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct TurnLog {
    bytes: VecDeque<u8>,
    /// The offset of the first of `bytes`.
    start: u64,
    /// Where the stream ended at each clock tick, newest first.
    ends: VecDeque<u64>,
    /// The baseline for the next turn's inputs.
    pub last_inputs: Inputs,
}

impl TurnLog {
    pub fn push(&mut self, turn: Turn, layout: &Layout) {
        turn.append_to(&mut self.bytes, layout, &self.last_inputs);
        self.last_inputs = turn.inputs;
    }

    /// Forgets what is older than `kept` clock ticks.
    pub fn end_clock_tick(&mut self, kept: u32) {
        self.ends.push_front(self.end());
        self.ends.truncate(kept as usize);
        if self.ends.len() == kept as usize {
            let start = self.end_before(kept - 1);
            self.bytes.drain(..(start - self.start) as usize);
            self.start = start;
        }
    }

    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// Where the stream ended `ticks` ago, or else its oldest byte.
    pub fn end_before(&self, ticks: u32) -> u64 {
        self.ends.get(ticks as usize).copied().unwrap_or(self.start)
    }

    /// The nearest offset that is kept.
    pub fn clamp(&self, offset: u64) -> u64 {
        offset.clamp(self.start, self.end())
    }

    /// Up to `limit` bytes from `offset`, which must be kept.
    pub fn copy(&self, offset: u64, limit: usize) -> Vec<u8> {
        self.bytes.range((offset - self.start) as usize..).take(limit).copied().collect()
    }
}
