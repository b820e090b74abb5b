//! Zstandard, for map packages and Tiled's layers.
//!
//! Every platform reads with `ruzstd`, so all accept the same frames. Native builds write with the C library,
//! whose output is smaller. WebAssembly cannot link that, and writes with `ruzstd`.

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder, StreamingDecoder};
use std::io::{self, Read};

/// The most memory that a streamed frame may ask of its reader.
const MAX_WINDOW_BYTES: u64 = 8 << 20;

/// One frame, with a checksum.
#[cfg(not(target_family = "wasm"))]
pub(super) fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    const LEVEL: i32 = 6;
    let mut compressor = zstd::bulk::Compressor::new(LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress(bytes)
}

/// One frame, with a checksum.
#[cfg(target_family = "wasm")]
pub(super) fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    Ok(ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest))
}

/// The contents of one frame. It fails within a block of passing `limit` bytes, whatever the frame's window.
pub(super) fn decompress(mut frame: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut frame).map_err(io::Error::other)?;
    decoder
        .decode_blocks(&mut frame, BlockDecodingStrategy::UptoBytes(limit + 1))
        .map_err(io::Error::other)?;
    let bytes = decoder.collect().filter(|bytes| bytes.len() <= limit).ok_or(io::ErrorKind::InvalidData)?;
    check_end(&decoder, frame).map(|()| bytes)
}

/// Decompresses one frame as it is read, at most a window ahead. Reaching its end checks the checksum.
pub(super) struct Decompressor<'a>(StreamingDecoder<&'a [u8], FrameDecoder>);

impl<'a> Decompressor<'a> {
    pub fn new(frame: &'a [u8]) -> io::Result<Self> {
        StreamingDecoder::new_with_max_window_size(frame, MAX_WINDOW_BYTES)
            .map(Self)
            .map_err(io::Error::other)
    }
}

impl Read for Decompressor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            check_end(&self.0.decoder, self.0.get_ref())?;
        }
        Ok(count)
    }
}

/// `ruzstd` calculates the checksum, but leaves the comparison to its caller.
fn check_end(decoder: &FrameDecoder, unread: &[u8]) -> io::Result<()> {
    let matches =
        decoder.get_checksum_from_data().is_none_or(|it| Some(it) == decoder.get_calculated_checksum());
    let is_valid = decoder.is_finished() && matches && unread.is_empty();
    is_valid.then_some(()).ok_or(io::ErrorKind::InvalidData.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream(frame: &[u8]) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Decompressor::new(frame)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    #[test]
    fn a_wrong_checksum_or_a_trailing_byte_is_refused() {
        let mut frame = compress(b"tiles").unwrap();
        assert_eq!([stream(&frame).unwrap(), decompress(&frame, 5).unwrap()], [b"tiles"; 2]);
        let padded = [&frame[..], &[0]].concat();
        *frame.last_mut().unwrap() ^= 1;
        assert!([frame, padded].iter().all(|it| stream(it).is_err() && decompress(it, 5).is_err()));
    }

    #[test]
    fn the_limits_on_the_window_and_the_size_hold() {
        let zeros = vec![0; 1 << 20];
        for (window_log, is_streamed) in [(23, true), (24, false)] {
            let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
            encoder.window_log(window_log).unwrap();
            io::copy(&mut &zeros[..], &mut encoder).unwrap();
            let frame = encoder.finish().unwrap();
            assert_eq!(stream(&frame).is_ok(), is_streamed);
            assert!(decompress(&frame, zeros.len()).is_ok_and(|it| it == zeros));
            assert!([0, 200_000, zeros.len() - 1].iter().all(|limit| decompress(&frame, *limit).is_err()));
        }
    }
}
