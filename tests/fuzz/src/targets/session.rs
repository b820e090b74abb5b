//! What the session layer decodes: framing, greetings and the answer to a status query.

use crate::parts::{self, Part, PartKind};
use crate::peers::FuzzClient;
use crate::view::assert_printable;
use cinderkeep_engine::{Bytes, JoinRequest, Packet};
use cinderkeep_session::{PoolStatus, RoomStatus, ServerStatus};
use cinderkeep_session::{framing::Deframer, greeting};

pub(super) fn run(parts: &[Part]) -> bool {
    let pieces = || parts.iter().filter(|part| part.kind == PartKind::Stream).map(|part| &*part.bytes);
    let messages = deframe(pieces());
    let whole = pieces().collect::<Vec<_>>().concat();
    assert_eq!(messages, deframe([&*whole].into_iter()), "where a stream is cut matters");
    let mut is_understood = false;
    for message in messages {
        let (destination, room) = (greeting::decode(&message), greeting::decode_reply(&message));
        room.iter().for_each(|room| assert_printable(room));
        is_understood |= destination.is_some() && JoinRequest::in_hello(&message).is_none();
    }
    if let Some(status) =
        parts::first(parts, PartKind::Status).and_then(|json| ServerStatus::from_json(json).ok())
    {
        let rooms = status.rooms.iter().flat_map(|it| it.labels.values().chain([&it.name, &it.netcode]));
        let pools = status.pools.iter().flat_map(|it| it.labels.values().chain([&it.name]));
        rooms.chain(pools).chain([&status.name, &status.build]).for_each(|text| assert_printable(text));
        is_understood = true;
    }
    is_understood
}

/// The messages of a stream that arrives in `pieces`, up to any that is too long.
fn deframe<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Bytes> {
    let (mut deframer, mut messages) = (Deframer::default(), Vec::new());
    for piece in pieces {
        deframer.push(piece);
        messages.extend(std::iter::from_fn(|| deframer.pop().ok()?));
    }
    messages
}

pub(super) fn seeds() -> [Vec<u8>; 2] {
    let Some(Packet::Message(hello)) = FuzzClient::new("Ada").poll_transmit() else {
        panic!("a client speaks first")
    };
    let messages = [&b"\xff\x01keep"[..], b"\xff\x03goals", b"\xff\x04goals-1", &hello];
    let stream = messages.map(|it| [&(it.len() as u32).to_be_bytes(), it].concat()).concat();
    let pieces: Vec<_> = stream.chunks(13).map(|piece| PartKind::Stream.with(piece)).collect();

    let (mut status, mut room) = (ServerStatus::default(), RoomStatus::default());
    room.labels.insert("map".into(), "keep\n".into());
    (status.name, status.rooms, status.pools) = ("Höhle".into(), vec![room], vec![PoolStatus::default()]);
    let status = PartKind::Status.with(serde_json::to_vec(&status).expect("it is plain data"));
    [parts::join(&pieces), parts::join(&[status])]
}
