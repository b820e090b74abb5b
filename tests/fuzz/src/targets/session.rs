//! What the QUIC shell reads itself: framing, greetings and the answer to a query.

use super::Reach;
use crate::parts::{self, Kind, Part};
use crate::session::Guest;
use crate::view::assert_printable;
use cinderkeep_engine::{JoinRequest, Packet};
use cinderkeep_quic::internal::{PoolStatus, RoomStatus, ServerStatus, fuzzing};

pub(super) fn run(parts: &[Part]) -> Reach {
    let pieces = || parts.iter().filter(|part| part.kind == Kind::Stream).map(|part| &*part.bytes);
    let messages = fuzzing::messages(pieces());
    let whole = pieces().collect::<Vec<_>>().concat();
    assert_eq!(messages, fuzzing::messages([&*whole].into_iter()), "where a stream is cut matters");
    let mut is_understood = false;
    for message in messages {
        let (destination, room) = fuzzing::greeting(&message);
        room.iter().for_each(|room| assert_printable(room));
        is_understood |= destination.is_some() && JoinRequest::in_hello(&message).is_none();
    }
    if let Some(status) = parts::first(parts, Kind::Status).and_then(fuzzing::status) {
        let rooms = status.rooms.iter().flat_map(|it| it.labels.values().chain([&it.name, &it.netcode]));
        let pools = status.pools.iter().flat_map(|it| it.labels.values().chain([&it.name]));
        rooms.chain(pools).chain([&status.name, &status.build]).for_each(|text| assert_printable(text));
        is_understood = true;
    }
    Reach::played_if(is_understood)
}

pub(super) fn seeds() -> [Vec<u8>; 2] {
    let Some(Packet::Message(hello)) = Guest::new("Ada").poll_transmit() else {
        panic!("a client speaks first")
    };
    let messages = [&b"\xff\x01keep"[..], b"\xff\x03goals", b"\xff\x04goals-1", &hello];
    let stream = messages.map(|it| [&(it.len() as u32).to_be_bytes(), it].concat()).concat();
    let pieces: Vec<_> = stream.chunks(13).map(|piece| Kind::Stream.with(piece)).collect();

    let (mut status, mut room) = (ServerStatus::default(), RoomStatus::default());
    room.labels.insert("map".into(), "keep\n".into());
    (status.name, status.rooms, status.pools) = ("Höhle".into(), vec![room], vec![PoolStatus::default()]);
    let status = Kind::Status.with(serde_json::to_vec(&status).expect("it is plain data"));
    [parts::join(&pieces), parts::join(&[status])]
}
