//! What the engine keeps with each event.
//!
//! An event that a client can predict has its emitter's id. Any other has a serial number under root 0.

use crate::networked::value::{Value, from_words};
use crate::primitives::bits::{BitReader, BitWriter};
use crate::{NetId, Tick};

/// Stored in the words after the game's.
#[derive(Clone, Copy, Debug, Default, crate::Networked)]
pub(crate) struct EventHeader {
    /// Its index among the events of its tick, which distinguishes a retransmission from an identical event.
    pub index: u32,
    /// The lateness of the press that its emitter was acting on, if any.
    pub press_lateness: Option<u32>,
}

impl EventHeader {
    /// The game's words of a queued event, and its header.
    pub fn split(words: &[i32]) -> (&[i32], Self) {
        let (fields, header) = words.split_at(words.len() - Self::WORDS);
        (fields, from_words(header))
    }

    /// The tick of the button press that caused an event of `tick`.
    pub fn press(self, tick: Tick) -> Option<Tick> {
        self.press_lateness.map(|lateness| tick - lateness)
    }

    /// An event without an emitter needs no header.
    pub fn encode(self, id: NetId, writer: &mut BitWriter) {
        if id.emitter().is_some() {
            writer.number(self.index);
            writer.flag(self.press_lateness.is_some());
            self.press_lateness.into_iter().for_each(|lateness| writer.number(lateness));
        }
    }

    pub fn decode(id: NetId, reader: &mut BitReader<'_>) -> Option<Self> {
        if id.emitter().is_none() {
            return Some(Self::default());
        }
        let index = reader.number()?;
        Some(Self { index, press_lateness: if reader.flag()? { Some(reader.number()?) } else { None } })
    }
}
