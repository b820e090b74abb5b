//! This crate's decoders without a socket, for fuzz targets.

use crate::internal::{Destination, ServerStatus};
use crate::wire::{framing::Deframer, greeting};
use bytes::Bytes;

/// The messages of a stream that arrives in `pieces`, up to any that is too long.
pub fn messages<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Bytes> {
    let (mut deframer, mut messages) = (Deframer::default(), Vec::new());
    for piece in pieces {
        deframer.push(piece);
        messages.extend(std::iter::from_fn(|| deframer.pop().ok()?));
    }
    messages
}

/// What `message` says as a client's greeting, and as a server's answer to one.
pub fn greeting(message: &[u8]) -> (Option<Destination>, Option<String>) {
    (greeting::decode(message), greeting::room_named(message))
}

/// A server's answer to a query.
pub fn status(bytes: &[u8]) -> Option<ServerStatus> {
    crate::requests::query::decode(bytes).ok()
}
