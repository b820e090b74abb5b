//! The container: a signature, a version, then chunks that each carry their own checksums.

use super::ReplayError;
use super::error::damaged_at;
use std::io::{Read, Seek, SeekFrom};

const SIGNATURE: &[u8; 8] = b"CKREPLAY";
pub(super) const VERSION: u32 = 1;
const PREAMBLE_BYTES: u64 = 12;
/// A tag, the payload's length, its checksum, and the checksum of those three.
pub(super) const HEAD_BYTES: u64 = 13;
pub(super) const MAX_PAYLOAD_BYTES: usize = 32 << 20;

pub(super) const HEADER: u8 = b'H';
pub(super) const ATTACHMENT: u8 = b'A';
pub(super) const BLOCK: u8 = b'B';
pub(super) const END: u8 = b'E';

pub(super) fn preamble() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}

pub(super) fn append(tag: u8, payload: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.push(tag);
    out.extend((payload.len() as u32).to_le_bytes());
    out.extend(crc32fast::hash(payload).to_le_bytes());
    out.extend(crc32fast::hash(&out[start..]).to_le_bytes());
    out.extend(payload);
}

/// Splits a number off the front of `bytes`.
pub(super) fn take_u32(bytes: &mut &[u8]) -> Option<u32> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*number))
}

/// A chunk that lies wholly within its source.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub tag: u8,
    pub offset: u64,
    length: u32,
    checksum: u32,
}

impl Chunk {
    pub fn end(&self) -> u64 {
        self.offset + HEAD_BYTES + u64::from(self.length)
    }
}

pub(super) struct Chunks<R> {
    source: R,
    pub length: u64,
    /// Where the next chunk begins.
    pub next: u64,
}

impl<R: Read + Seek> Chunks<R> {
    pub fn open(mut source: R) -> Result<Self, ReplayError> {
        let (length, mut preamble) = (source.seek(SeekFrom::End(0))?, Vec::new());
        source.rewind()?;
        source.by_ref().take(PREAMBLE_BYTES).read_to_end(&mut preamble)?;
        if !SIGNATURE.iter().zip(&preamble).all(|(expected, found)| expected == found) {
            return Err(ReplayError::NotAReplay);
        }
        match take_u32(&mut preamble.get(SIGNATURE.len()..).unwrap_or_default()) {
            None => Err(ReplayError::Empty),
            Some(0) => Err(damaged_at(SIGNATURE.len() as u64)("there is no format 0")),
            Some(1..=VERSION) => Ok(Self { source, length, next: PREAMBLE_BYTES }),
            Some(newer) => Err(ReplayError::Newer(newer)),
        }
    }

    /// The next chunk, or `None` where the source ends or is cut off.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>, ReplayError> {
        let (offset, mut head) = (self.next, [0; HEAD_BYTES as usize]);
        if offset + HEAD_BYTES > self.length {
            return Ok(None);
        }
        self.source.seek(SeekFrom::Start(offset))?;
        self.source.read_exact(&mut head)?;
        let mut numbers = &head[1..];
        let [length, checksum, own_checksum] = [(); 3].map(|()| take_u32(&mut numbers).unwrap_or_default());
        if own_checksum != crc32fast::hash(&head[..9]) {
            return self.cut_or_damaged(offset, offset + HEAD_BYTES);
        }
        if length as usize > MAX_PAYLOAD_BYTES {
            return Err(damaged_at(offset)("a part is larger than any can be"));
        }
        let chunk = Chunk { tag: head[0], offset, length, checksum };
        self.next = chunk.end();
        Ok((chunk.end() <= self.length).then_some(chunk))
    }

    /// The chunk's bytes, or `None` if they were never wholly written.
    pub fn payload(&mut self, chunk: Chunk) -> Result<Option<Vec<u8>>, ReplayError> {
        let mut payload = vec![0; chunk.length as usize];
        self.source.seek(SeekFrom::Start(chunk.offset + HEAD_BYTES))?;
        self.source.read_exact(&mut payload)?;
        match crc32fast::hash(&payload) == chunk.checksum {
            true => Ok(Some(payload)),
            false => self.cut_or_damaged(chunk.offset, chunk.end()),
        }
    }

    /// The next chunk's offset and bytes, for one that every replay has at this place.
    pub fn expect(&mut self, tag: u8) -> Result<(u64, Vec<u8>), ReplayError> {
        let chunk = self.next_chunk()?.ok_or(ReplayError::Empty)?;
        if chunk.tag != tag {
            return Err(damaged_at(chunk.offset)("a part is missing"));
        }
        Ok((chunk.offset, self.payload(chunk)?.ok_or(ReplayError::Empty)?))
    }

    /// For a part that fails its checksum. After a power cut a file can end in zeros that were never written.
    fn cut_or_damaged<T>(&mut self, offset: u64, end: u64) -> Result<Option<T>, ReplayError> {
        self.source.seek(SeekFrom::Start(end - 1))?;
        let mut rest = std::io::BufReader::new(&mut self.source).bytes();
        match rest.find(|byte| !matches!(byte, Ok(0))).transpose()? {
            None => Ok(None),
            Some(_) => Err(damaged_at(offset)("a checksum is wrong")),
        }
    }
}
