//! The last few seconds of the stream of turns.

use crate::state::layout::Layout;
use crate::wire::turn::{Inputs, Turn};
use std::collections::VecDeque;

#[derive(Default)]
pub(in crate::server) struct TurnLog {
    bytes: VecDeque<u8>,
    /// The offset of the first of `bytes`.
    start: u64,
    /// Where the stream ended at each beat, newest first.
    ends: VecDeque<u64>,
    /// Those of the last turn.
    pub inputs: Inputs,
}

impl TurnLog {
    pub fn push(&mut self, turn: Turn, layout: &Layout) {
        turn.append_to(&mut self.bytes, layout, &self.inputs);
        self.inputs = turn.inputs;
    }

    /// Notes the end of a beat, and forgets what is older than `kept` of them.
    pub fn end_beat(&mut self, kept: u32) {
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

    /// Where the stream ended `beats` ago, or else its oldest byte.
    pub fn end_before(&self, beats: u32) -> u64 {
        self.ends.get(beats as usize).copied().unwrap_or(self.start)
    }

    /// The nearest offset that is kept.
    pub fn clamp(&self, offset: u64) -> u64 {
        offset.clamp(self.start, self.end())
    }

    /// Up to `most` bytes from `offset`, which is kept.
    pub fn copy(&self, offset: u64, most: usize) -> Vec<u8> {
        self.bytes.range((offset - self.start) as usize..).take(most).copied().collect()
    }
}
