//! As much of HTTP/3 as one WebTransport session needs (draft-ietf-webtrans-http3).
//!
//! The browser's first bidirectional stream is the CONNECT request, and its second carries the game's messages. Its
//! unidirectional streams, with its settings and QPACK's state, are never read: flow control bounds them.

use bytes::Bytes;
use quinn_proto::{ReadError, StreamId};

/// The session's id is that of its CONNECT stream, so always 0. Each datagram begins with a quarter of it.
const DATAGRAM_HEADER: [u8; 1] = [0];
/// The type of a WebTransport stream, 0x41, as a variable-length integer, and then the session's id.
pub(super) const STREAM_HEADER: [u8; 3] = [0x40, 0x41, 0];

pub(super) fn add_datagram_header(payload: &[u8]) -> Bytes {
    [&DATAGRAM_HEADER, payload].concat().into()
}

/// A datagram of another session is left empty, so that it still counts toward the limit on packets.
pub(super) fn strip_datagram_header(datagram: &Bytes) -> Bytes {
    datagram.strip_prefix(&DATAGRAM_HEADER).map(|payload| datagram.slice_ref(payload)).unwrap_or_default()
}

/// Whether the browser has ended the CONNECT stream, and with it the session. Chromium leaves QUIC open then.
pub(super) fn has_session_ended(quic: &mut quinn_proto::Connection, connect_stream: StreamId) -> bool {
    let mut stream = quic.recv_stream(connect_stream);
    let Ok(mut chunks) = stream.read(true) else { return true };
    // It carries only capsules, and a closing one is followed by the stream's end.
    let last = std::iter::repeat_with(|| chunks.next(usize::MAX)).find(|it| !matches!(it, Ok(Some(_))));
    let _ = chunks.finalize();
    !matches!(last, Some(Err(ReadError::Blocked)))
}
