//! Messages on a stream: a length of four bytes, big-endian, then that many bytes.

use bytes::{Buf, Bytes, BytesMut};
use cinderkeep_engine::Packet;

const PREFIX_BYTES: usize = 4;
/// The most to take from a stream before looking for a message.
pub const READ_BYTES: usize = 4096;

/// The two chunks to write for `message`.
pub fn frame(message: Bytes) -> [Bytes; 2] {
    let length = u32::try_from(message.len()).unwrap_or(u32::MAX);
    [Bytes::copy_from_slice(&length.to_be_bytes()), message]
}

/// A length that is over the limit. The connection should be closed.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a message of {0} bytes is over the limit of {max}", max = Packet::MAX_MESSAGE_BYTES)]
pub struct MessageTooLong(usize);

/// Cuts a stream into messages. It holds only bytes that arrived, whatever a length claims.
#[derive(Default)]
pub struct Deframer {
    buffer: BytesMut,
}

impl Deframer {
    /// Takes the stream's next bytes.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// The next whole message.
    pub fn pop(&mut self) -> Result<Option<Bytes>, MessageTooLong> {
        let Some(&prefix) = self.buffer.first_chunk::<PREFIX_BYTES>() else { return Ok(None) };
        let length = u32::from_be_bytes(prefix) as usize;
        if length > Packet::MAX_MESSAGE_BYTES {
            return Err(MessageTooLong(length));
        }
        if self.buffer.len() < PREFIX_BYTES + length {
            return Ok(None);
        }
        self.buffer.advance(PREFIX_BYTES);
        Ok(Some(self.buffer.split_to(length).freeze()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_any_cutting_of_the_stream() {
        let sent = [&b"hello"[..], b"", &vec![7; Packet::MAX_MESSAGE_BYTES]].map(Bytes::copy_from_slice);
        let stream: Vec<u8> = sent.iter().cloned().flat_map(frame).flatten().collect();
        for piece_bytes in [1, 3, 4, 9, stream.len()] {
            let (mut deframer, mut received) = (Deframer::default(), Vec::new());
            for piece in stream.chunks(piece_bytes) {
                deframer.push(piece);
                received.extend(std::iter::from_fn(|| deframer.pop().unwrap()));
            }
            assert_eq!(received, sent);
        }
    }

    #[test]
    fn a_length_over_the_limit_is_refused_before_its_bytes_come() {
        let length = Packet::MAX_MESSAGE_BYTES + 1;
        let mut deframer = Deframer::default();
        deframer.push(&(length as u32).to_be_bytes());
        assert_eq!(deframer.pop(), Err(MessageTooLong(length)));
    }
}
