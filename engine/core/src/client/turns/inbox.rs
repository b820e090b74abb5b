//! Reassembles the byte stream of turns from datagrams that may be lost, repeated or reordered.

use crate::wire::turn::{Inputs, MAX_STREAM_BYTES, Turn};
use crate::{Schema, Tick};
use std::collections::BTreeMap;

/// Bounds what a server can make a client store.
const MAX_OUT_OF_ORDER: usize = 1_024;

#[derive(Default)]
pub(crate) struct TurnInbox {
    /// The stream up to `end` without a gap, of which the first `read` bytes are played.
    bytes: Vec<u8>,
    read: usize,
    /// `None` until a full state says at which offset to continue.
    end: Option<u64>,
    /// The complete turns in `bytes` that are not played yet, and where they end.
    ready: u32,
    counted: usize,
    /// Segments beyond a gap, by offset.
    out_of_order: BTreeMap<u64, Vec<u8>>,
}

impl TurnInbox {
    pub fn add(&mut self, offset: u64, bytes: &[u8]) {
        if self.out_of_order.get(&offset).is_none_or(|known| known.len() < bytes.len()) {
            self.out_of_order.insert(offset, bytes.to_vec());
        }
        self.reassemble();
        if self.out_of_order.len() > MAX_OUT_OF_ORDER {
            // Keep those needed first: the oldest when filling a gap, the newest when waiting for a full state.
            let segments = &mut self.out_of_order;
            _ = if self.end.is_some() { segments.pop_last() } else { segments.pop_first() };
        }
    }

    fn reassemble(&mut self) {
        let Some(end) = &mut self.end else { return };
        while self.bytes.len() < MAX_STREAM_BYTES
            && let Some(segment) = self.out_of_order.first_entry().filter(|it| *it.key() <= *end)
        {
            let (offset, bytes) = segment.remove_entry();
            let unseen =
                bytes.get(usize::try_from(*end - offset).unwrap_or(usize::MAX)..).unwrap_or_default();
            self.bytes.extend(unseen);
            *end += unseen.len() as u64;
        }
        while let Some((_, rest)) = Turn::split_first(&self.bytes[self.counted..]) {
            (self.counted, self.ready) = (self.bytes.len() - rest.len(), self.ready + 1);
        }
    }

    /// Continues from `offset`. With `None`, buffers all segments until the offset is known.
    pub fn restart(&mut self, offset: Option<u64>) {
        let mut out_of_order = std::mem::take(&mut self.out_of_order);
        out_of_order
            .extend(self.end.map(|end| (end - self.bytes.len() as u64, std::mem::take(&mut self.bytes))));
        *self = Self { end: offset, out_of_order, ..Self::default() };
        self.reassemble();
    }

    /// The offset before which nothing more is needed.
    pub fn received(&self) -> u64 {
        self.end.unwrap_or(u64::MAX >> 13)
    }

    /// The last tick whose turn has arrived, given that `played` is the last that was taken.
    pub fn newest(&self, played: Tick) -> Tick {
        played + self.ready
    }

    /// The next turn, which must have arrived. `None` if it is malformed.
    pub fn take(&mut self, schema: &Schema, before: &Inputs) -> Option<Turn> {
        let (bytes, rest) = Turn::split_first(&self.bytes[self.read..])?;
        let turn = Turn::read(bytes, &schema.input, schema.server_rpcs.len(), before);
        (self.read, self.ready) = (self.bytes.len() - rest.len(), self.ready - 1);
        // In bulk, so that the cost for each byte is constant.
        if self.read * 2 >= self.bytes.len() {
            self.bytes.drain(..self.read);
            self.counted -= std::mem::take(&mut self.read);
        }
        turn
    }
}
