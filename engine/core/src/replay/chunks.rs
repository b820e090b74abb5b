//! The container: a signature, a version, then chunks that each carry their own checksums.

use super::error::damaged_at;
use super::{ReplayError, VERSION};
use std::io::{self, BufReader, Read, Seek, SeekFrom};

const SIGNATURE: &[u8; 8] = b"CKREPLAY";
const PREAMBLE_BYTES: u64 = 12;
/// A tag, the payload's length, its checksum, and the checksum of those three.
pub(super) const HEAD_BYTES: u64 = 13;
pub(super) const MAX_PAYLOAD_BYTES: usize = 32 << 20;
/// How much is read at a time while searching for the next valid chunk after damage.
const SEARCH_BYTES: u64 = 256;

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

/// A chunk that lies completely within its source.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub tag: u8,
    pub offset: u64,
    length: u32,
    checksum: u32,
}

impl Chunk {
    /// `None` if `head` fails its own checksum.
    fn parse(offset: u64, head: &[u8]) -> Option<Self> {
        let (tag, mut numbers) = head.split_first()?;
        let (length, checksum) = (take_u32(&mut numbers)?, take_u32(&mut numbers)?);
        let is_valid =
            length as usize <= MAX_PAYLOAD_BYTES && take_u32(&mut numbers)? == crc32fast::hash(&head[..9]);
        is_valid.then_some(Self { tag: *tag, offset, length, checksum })
    }

    pub fn end(&self) -> u64 {
        self.offset + HEAD_BYTES + u64::from(self.length)
    }
}

pub(super) struct Chunks<R> {
    source: BufReader<R>,
    /// The offset of `source`'s cursor.
    position: u64,
    pub length: u64,
    /// Where the next chunk begins.
    pub next: u64,
}

impl<R: Read + Seek> Chunks<R> {
    pub fn open(mut source: R) -> Result<Self, ReplayError> {
        let (length, mut preamble) = (source.seek(SeekFrom::End(0))?, Vec::new());
        source.rewind()?;
        source.by_ref().take(PREAMBLE_BYTES).read_to_end(&mut preamble)?;
        let source = BufReader::new(source);
        if !SIGNATURE.iter().zip(&preamble).all(|(expected, found)| expected == found) {
            return Err(ReplayError::NotAReplay);
        }
        match take_u32(&mut preamble.get(SIGNATURE.len()..).unwrap_or_default()) {
            None => Err(ReplayError::Empty),
            Some(0) => Err(damaged_at(SIGNATURE.len() as u64)("there is no format 0")),
            Some(1..=VERSION) => Ok(Self { source, position: PREAMBLE_BYTES, length, next: PREAMBLE_BYTES }),
            Some(newer) => Err(ReplayError::Newer(newer)),
        }
    }

    /// The next chunk, or `None` where the source ends or is cut off.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>, ReplayError> {
        let (offset, mut head) = (self.next, [0; HEAD_BYTES as usize]);
        if offset + HEAD_BYTES > self.length {
            return Ok(None);
        }
        self.read_at(offset, &mut head)?;
        let Some(chunk) = Chunk::parse(offset, &head) else {
            return self.cut_or_damaged(offset, offset + HEAD_BYTES);
        };
        self.next = chunk.end();
        Ok((chunk.end() <= self.length).then_some(chunk))
    }

    /// The chunk's bytes, or `None` if they were never completely written.
    pub fn payload(&mut self, chunk: Chunk) -> Result<Option<Vec<u8>>, ReplayError> {
        let mut payload = vec![0; chunk.length as usize];
        self.read_at(chunk.offset + HEAD_BYTES, &mut payload)?;
        match crc32fast::hash(&payload) == chunk.checksum {
            true => Ok(Some(payload)),
            false => self.cut_or_damaged(chunk.offset, chunk.end()),
        }
    }

    /// The next chunk's offset and bytes, which must have this `tag`.
    pub fn expect(&mut self, tag: u8) -> Result<(u64, Vec<u8>), ReplayError> {
        let chunk = self.next_chunk()?.ok_or(ReplayError::Empty)?;
        if chunk.tag != tag {
            return Err(damaged_at(chunk.offset)("a part is missing"));
        }
        Ok((chunk.offset, self.payload(chunk)?.ok_or(ReplayError::Empty)?))
    }

    /// The next chunk that passes its checksums, with its bytes. `damage` records the first that fails.
    pub fn next_valid(
        &mut self,
        damage: &mut Option<ReplayError>,
    ) -> Result<Option<(Chunk, Vec<u8>)>, ReplayError> {
        loop {
            let read = self.next_chunk().and_then(|chunk| match chunk {
                Some(chunk) => Ok(self.payload(chunk)?.map(|payload| (chunk, payload))),
                None => Ok(None),
            });
            match read {
                Err(error @ ReplayError::Damaged { .. }) => _ = damage.get_or_insert(error),
                other => return other,
            }
            self.next = self.find(self.next, HEAD_BYTES, |head| {
                matches!(head[0], BLOCK | END) && Chunk::parse(0, head).is_some()
            })?;
        }
    }

    /// Classifies a failed checksum. If only zeros follow, as after a power cut, the file counts as cut off.
    fn cut_or_damaged<T>(&mut self, offset: u64, end: u64) -> Result<Option<T>, ReplayError> {
        match self.find(end - 1, 1, |byte| byte[0] != 0)? == self.length {
            true => Ok(None),
            false => Err(damaged_at(offset)("a checksum is wrong")),
        }
    }

    /// The first offset from `from` on whose `width` bytes are wanted, or else the source's length.
    fn find(&mut self, mut from: u64, width: u64, is_wanted: impl Fn(&[u8]) -> bool) -> io::Result<u64> {
        let mut buffer = [0; SEARCH_BYTES as usize];
        while from + width <= self.length {
            let bytes = &mut buffer[..SEARCH_BYTES.min(self.length - from) as usize];
            self.read_at(from, bytes)?;
            match bytes.windows(width as usize).position(&is_wanted) {
                Some(at) => return Ok(from + at as u64),
                None => from += bytes.len() as u64 - width + 1,
            }
        }
        Ok(self.length)
    }

    /// A relative seek keeps the buffer, so that small chunks do not cost a system call each.
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.source.seek_relative(offset as i64 - self.position as i64)?;
        self.source.read_exact(bytes)?;
        self.position = offset + bytes.len() as u64;
        Ok(())
    }
}
