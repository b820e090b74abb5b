//! A connection's first message, which chooses a room, and the server's reply, which names the room.
//!
//! They go before the engine's hello and its welcome. Each is the byte 0xff, a byte for its kind, and a name in UTF-8.
//! A hello that offers a proof is followed by a challenge and a response, which have bytes in place of the name.

use bytes::Bytes;

/// No message of the engine begins with it, since no number in bincode does.
pub(crate) const MARKER: u8 = 0xff;
const ANY: u8 = 0;
const ROOM: u8 = 1;
const ANY_POOL: u8 = 2;
const POOL: u8 = 3;
const REPLY: u8 = 4;
pub(crate) const CLOSE: u8 = 5;
pub(crate) const LOST: u8 = 6;
const CHALLENGE: u8 = 7;
const RESPONSE: u8 = 8;

const MAX_NAME_CHARACTERS: usize = 32;

/// Which of a server's rooms to join.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    /// The first named room that has a seat, or a quick match on a server with only pools.
    #[default]
    Any,
    /// The room of that name.
    Room(String),
    /// The fullest room with a seat, or else a new one, in that pool or the server's first.
    QuickMatch(Option<String>),
}

/// Whether a room or a pool may be called so. Such a name is safe in a log, a path and a command.
pub(crate) fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_CHARACTERS).contains(&text.chars().count()) && is_plain(text)
}

fn is_plain(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
}

fn message(kind: u8, name: &str) -> Bytes {
    // Longer than any room's name, and short enough to quote in a refusal.
    let name: String = name.chars().take(2 * MAX_NAME_CHARACTERS).collect();
    [&[MARKER, kind], name.as_bytes()].concat().into()
}

fn parts(message: &[u8]) -> Option<(u8, &str)> {
    let [MARKER, kind, name @ ..] = message else { return None };
    let name = str::from_utf8(name).ok().filter(|it| it.chars().count() <= 2 * MAX_NAME_CHARACTERS)?;
    Some((*kind, name))
}

/// A client's greeting.
pub fn encode(destination: &Destination) -> Bytes {
    match destination {
        Destination::Any => message(ANY, ""),
        Destination::Room(name) => message(ROOM, name),
        Destination::QuickMatch(None) => message(ANY_POOL, ""),
        Destination::QuickMatch(Some(name)) => message(POOL, name),
    }
}

/// `None` for any other message.
pub fn decode(message: &[u8]) -> Option<Destination> {
    match parts(message)? {
        (ANY, "") => Some(Destination::Any),
        (ROOM, name) => Some(Destination::Room(name.into())),
        (ANY_POOL, "") => Some(Destination::QuickMatch(None)),
        (POOL, name) => Some(Destination::QuickMatch(Some(name.into()))),
        _ => None,
    }
}

/// The server's reply to a client that it lets in.
pub(crate) fn encode_reply(room: &str) -> Bytes {
    message(REPLY, room)
}

/// The room that a reply names, or `None` for any other message.
pub fn decode_reply(message: &[u8]) -> Option<String> {
    parts(message).filter(|(kind, name)| *kind == REPLY && is_plain(name)).map(|(_, name)| name.into())
}

pub(crate) fn encode_challenge(challenge: &[u8; 32]) -> Bytes {
    [&[MARKER, CHALLENGE], &challenge[..]].concat().into()
}

pub(crate) fn decode_challenge(message: &[u8]) -> Option<&[u8; 32]> {
    message.strip_prefix(&[MARKER, CHALLENGE])?.try_into().ok()
}

pub(crate) fn encode_response(response: &[u8]) -> Bytes {
    [&[MARKER, RESPONSE], response].concat().into()
}

pub(crate) fn decode_response(message: &[u8]) -> Option<&[u8]> {
    message.strip_prefix(&[MARKER, RESPONSE])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_destination_survives_the_wire_and_nothing_else_passes_for_one() {
        let pools = [None, Some(String::new()), Some("Höhle".into())].map(Destination::QuickMatch);
        for destination in pools.into_iter().chain([Destination::Any, Destination::Room("a\nb".into())]) {
            assert_eq!(decode(&encode(&destination)), Some(destination));
        }
        let long = [&[MARKER, ROOM][..], &[b'a'; 65]].concat();
        for other in
            [&[][..], &[MARKER], &[MARKER, 9], &[MARKER, ANY, b'a'], &[MARKER, ROOM, 0xc3], &[7, ROOM], &long]
        {
            assert_eq!(decode(other), None, "{other:?}");
        }
    }

    #[test]
    fn a_server_cannot_name_its_room_with_a_terminal_escape() {
        assert_eq!(decode_reply(&encode_reply("goals-1")).as_deref(), Some("goals-1"));
        assert_eq!(decode_reply(&encode_reply("\x1b[2J")), None);
    }
}
