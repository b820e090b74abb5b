//! A close as a message, for transports whose own close cannot carry a reason to a browser's scripts.
//!
//! Like a [greeting](crate::greeting), it is the byte 0xff, a byte for its kind, and a text in UTF-8.

use crate::greeting::{CLOSE, LOST, MARKER};
use bytes::Bytes;
use cinderkeep_engine::Packet;

const MAX_REASON_BYTES: usize = 300;

/// With `may_reconnect` the peer reads it as [`Packet::Lost`], and otherwise as [`Packet::Close`].
pub fn encode(reason: &str, may_reconnect: bool) -> Bytes {
    let reason = &reason.as_bytes()[..reason.floor_char_boundary(MAX_REASON_BYTES)];
    [&[MARKER, if may_reconnect { LOST } else { CLOSE }], reason].concat().into()
}

/// The close that `message` holds, or else the message itself.
pub fn decode(message: Bytes) -> Packet {
    let text = |reason: &[u8]| String::from_utf8_lossy(&reason[..reason.len().min(MAX_REASON_BYTES)]).into();
    match &message[..] {
        [MARKER, CLOSE, reason @ ..] => Packet::Close(text(reason)),
        [MARKER, LOST, reason @ ..] => Packet::Lost(text(reason)),
        _ => Packet::Message(message),
    }
}

/// As [`decode`], on a server. A client that closes has left, or it could have seats held faster than timeouts allow.
pub fn decode_from_client(message: Bytes) -> Packet {
    match decode(message) {
        Packet::Lost(reason) => Packet::Close(reason),
        packet => packet,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Destination, greeting};

    #[test]
    fn a_close_keeps_its_kind_and_whole_letters_and_a_greeting_is_no_close() {
        let reason = format!("a{}", "é".repeat(200));
        assert_eq!(decode(encode(&reason, false)), Packet::Close(reason[..299].into()));
        assert_eq!(decode(encode("later", true)), Packet::Lost("later".into()));
        let greeting = greeting::encode(&Destination::Room("main".into()));
        assert_eq!(decode(greeting.clone()), Packet::Message(greeting));
    }

    #[test]
    fn a_client_cannot_have_its_seat_held_by_saying_that_it_was_lost() {
        assert_eq!(decode_from_client(encode("bye", true)), Packet::Close("bye".into()));
    }
}
