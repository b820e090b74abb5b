//! What a list of replays shows, read without decoding any block.

use super::ReplayError;
use super::block::Block;
use super::block_store::BlockStore;
use super::chunks::{self, Chunk, Chunks, take_u32};
use super::error::damaged_at;
use super::header::ReplayHeader;
use crate::{Game, Tick};
use serde::de::DeserializeOwned;
use std::io::{Read, Seek};
use std::time::Duration;

const END_BYTES: u64 = chunks::HEAD_BYTES + 4;

/// A replay's description and length.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary<A> {
    /// What was given to [`Encoder::new`](super::Encoder::new).
    pub about: A,
    /// From the first tick to the last.
    pub duration: Duration,
    /// Whether its recording was finished.
    pub is_complete: bool,
}

impl<A: DeserializeOwned> Summary<A> {
    /// Reads the header and the end, or 13 bytes of each block if there is no end. Damage in
    /// between is not reported.
    ///
    /// # Errors
    /// If `source` fails, or is not a replay of `G` that this build can read.
    pub fn read<G: Game>(source: impl Read + Seek) -> Result<Self, ReplayError> {
        let mut chunks = Chunks::open(source)?;
        let (offset, json) = chunks.expect(chunks::HEADER)?;
        let (header, about) = ReplayHeader::read::<G, A>(offset, &json)?;
        let after_header = chunks.next;
        let stated = stated_ticks(&mut chunks);
        chunks.next = after_header;
        let ticks = match stated.map_or_else(|| counted_ticks(&mut chunks), Ok) {
            Err(ReplayError::Damaged { .. }) => {
                chunks.next = after_header;
                BlockStore::read(&mut chunks, &header)?.ticks.len() as u32
            }
            counted => counted?,
        };
        let last = ticks.checked_sub(1).ok_or(ReplayError::Empty)?;
        Ok(Self { about, duration: header.rate().time_of(Tick(last)), is_complete: stated.is_some() })
    }
}

fn stated_ticks(chunks: &mut Chunks<impl Read + Seek>) -> Option<u32> {
    chunks.next = chunks.length.checked_sub(END_BYTES)?;
    take_u32(&mut &chunks.expect(chunks::END).ok()?.1[..])
}

fn counted_ticks(chunks: &mut Chunks<impl Read + Seek>) -> Result<u32, ReplayError> {
    // The last block may end in zeros after a power cut, so the one before it is kept too.
    let (mut first, mut last_two) = (None, [None; 2]);
    while let Some(chunk) = chunks.next_chunk()? {
        if chunk.tag == chunks::BLOCK {
            (first, last_two) = (first.or(Some(chunk)), [Some(chunk), last_two[0]]);
        }
    }
    let mut span = |chunk: Option<Chunk>| -> Result<_, ReplayError> {
        let Some(chunk) = chunk else { return Ok(None) };
        let Some(payload) = chunks.payload(chunk)? else { return Ok(None) };
        let block = Block::parse(&payload).map_err(damaged_at(chunk.offset))?;
        Ok(Some(block.first_tick..block.end()))
    };
    let (first, last) = (span(first)?, span(last_two[0])?.or(span(last_two[1])?));
    Ok(first.zip(last).map_or(0, |(first, last)| last.end.saturating_sub(first.start)))
}
