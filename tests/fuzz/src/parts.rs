//! A fuzz input is a list of parts: packets, files, or what happens between them. A target adds the
//! lengths, checksums and compression around each, so that a mutation gets through to the decoder.

use cinderkeep_engine::Packet;

/// A target ignores the kinds that it does not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    /// Which [`Scenario`](crate::peers::Scenario) a server plays.
    Scenario,
    /// A tick passes, or as much time as its byte says.
    Wait,
    /// An [`Action`](crate::peers::Action).
    Action,
    Datagram,
    Message,
    /// A whole state, without the messages that carry it.
    State,
    /// The bytes of a QUIC stream.
    Stream,
    /// The JSON that answers a query.
    Status,
    /// A map in TMX or JSON, then the files that it may name.
    Document,
    Tileset,
    Template,
    /// A layer's cells, before they are compressed.
    Cells,
    /// A map's package as it is sent, and what it holds before that is compressed.
    Package,
    PackageBody,
    /// The chunks of a replay but for its map, and bytes that are put in its file as they are.
    Header,
    Block,
    End,
    Raw,
}

impl PartKind {
    const ALL: [Self; 18] = {
        use PartKind::*;
        [
            Scenario,
            Wait,
            Action,
            Datagram,
            Message,
            State,
            Stream,
            Status,
            Document,
            Tileset,
            Template,
            Cells,
            Package,
            PackageBody,
            Header,
            Block,
            End,
            Raw,
        ]
    };

    pub fn with(self, bytes: impl Into<Vec<u8>>) -> Part {
        Part { kind: self, bytes: bytes.into() }
    }
}

#[derive(Clone)]
pub(crate) struct Part {
    pub kind: PartKind,
    pub bytes: Vec<u8>,
}

impl Part {
    pub fn of(packet: Packet) -> Option<Self> {
        match packet {
            Packet::Datagram(bytes) => Some(PartKind::Datagram.with(bytes)),
            Packet::Message(bytes) => Some(PartKind::Message.with(bytes)),
            Packet::Close(_) | Packet::Lost(_) => None,
        }
    }
}

/// Each part is its kind, a length of 16 bits, and its bytes. Any input parses as some list.
pub(crate) fn split(mut input: &[u8]) -> Vec<Part> {
    let mut parts = Vec::new();
    while let [kind, low, high, rest @ ..] = input {
        let bytes;
        (bytes, input) = rest.split_at(rest.len().min(u16::from_le_bytes([*low, *high]).into()));
        parts.push(PartKind::ALL[usize::from(*kind) % PartKind::ALL.len()].with(bytes));
    }
    parts
}

pub(crate) fn join(parts: &[Part]) -> Vec<u8> {
    let mut input = Vec::new();
    for Part { kind, bytes } in parts {
        let length = u16::try_from(bytes.len()).unwrap_or(u16::MAX);
        input.push(*kind as u8);
        input.extend(length.to_le_bytes());
        input.extend(&bytes[..length.into()]);
    }
    input
}

/// The bytes of the first part of that kind.
pub(crate) fn first(parts: &[Part], kind: PartKind) -> Option<&[u8]> {
    parts.iter().find(|part| part.kind == kind).map(|part| &*part.bytes)
}
