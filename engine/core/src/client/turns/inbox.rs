//! The stream of turns, put together from datagrams that are lost, repeated and reordered.

use crate::wire::turn::{Inputs, MAX_STREAM_BYTES, Turn};
use crate::{Schema, Tick};
use std::collections::BTreeMap;

/// Bounds what a server can make a client store.
const MAX_STRAYS: usize = 1_024;

#[derive(Default)]
pub(super) struct TurnInbox {
    /// The stream up to `end` without a gap, of which the first `read` bytes are played.
    bytes: Vec<u8>,
    read: usize,
    /// `None` while it is not known where the stream matters from.
    end: Option<u64>,
    /// The whole turns in `bytes` that are not played yet, and where they end.
    ready: u32,
    counted: usize,
    /// Stretches past a gap, by offset.
    strays: BTreeMap<u64, Vec<u8>>,
}

impl TurnInbox {
    pub fn add(&mut self, offset: u64, bytes: &[u8]) {
        if self.strays.get(&offset).is_none_or(|known| known.len() < bytes.len()) {
            self.strays.insert(offset, bytes.to_vec());
        }
        self.join_up();
        if self.strays.len() > MAX_STRAYS {
            // A gap is filled from its start, and a whole state skips to the newest.
            if self.end.is_some() {
                self.strays.pop_last()
            } else {
                self.strays.pop_first()
            };
        }
    }

    fn join_up(&mut self) {
        let Some(end) = &mut self.end else { return };
        while self.bytes.len() < MAX_STREAM_BYTES
            && let Some(stray) = self.strays.first_entry().filter(|it| *it.key() <= *end)
        {
            let (offset, bytes) = stray.remove_entry();
            let news = bytes.get(usize::try_from(*end - offset).unwrap_or(usize::MAX)..).unwrap_or_default();
            self.bytes.extend(news);
            *end += news.len() as u64;
        }
        while let Some((_, rest)) = Turn::split_first(&self.bytes[self.counted..]) {
            (self.counted, self.ready) = (self.bytes.len() - rest.len(), self.ready + 1);
        }
    }

    /// Goes on from `offset`, or with `None` keeps what comes until that is known.
    pub fn restart(&mut self, offset: Option<u64>) {
        let mut strays = std::mem::take(&mut self.strays);
        strays.extend(self.end.map(|end| (end - self.bytes.len() as u64, std::mem::take(&mut self.bytes))));
        *self = Self { end: offset, strays, ..Self::default() };
        self.join_up();
    }

    /// The offset before which nothing more is needed.
    pub fn received(&self) -> u64 {
        self.end.unwrap_or(u64::MAX >> 13)
    }

    /// The last tick whose turn is in, if `played` is the last that was taken.
    pub fn newest(&self, played: Tick) -> Tick {
        played + self.ready
    }

    /// The next turn, which must be in. `None` if it is malformed.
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
