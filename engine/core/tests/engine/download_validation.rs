//! Downloads whose messages the test delivers itself, and alters on the way.

use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::transport::{AttachmentId, MAX_ATTACHMENT_BYTES};
use cinderkeep_engine::*;
use std::time::Duration;

const NOW: Duration = Duration::ZERO;

struct Pair {
    server: Server<MapGame>,
    client: Client<MapGame>,
    connection: ConnectionId,
}

impl Pair {
    /// The client has yet to get its welcome.
    fn new(map: MapGame) -> Self {
        let (server, client, connection) = unlinked(map, ServerConfig::default());
        let mut pair = Self { server, client, connection };
        pair.deliver_to_server();
        pair
    }

    fn deliver_to_server(&mut self) -> Vec<Packet> {
        self.client.frame(NOW, &Input::default());
        let packets: Vec<_> = std::iter::from_fn(|| self.client.poll_transmit()).collect();
        packets.iter().for_each(|packet| self.server.handle(NOW, self.connection, packet.clone()));
        packets
    }

    /// Returns the messages' size.
    fn deliver_to_client(&mut self, mut alter: impl FnMut(&mut Vec<u8>)) -> usize {
        let mut size = 0;
        while let Some((_, mut packet)) = self.server.poll_transmit() {
            if let Packet::Message(message) = &mut packet {
                let mut bytes = message.to_vec();
                alter(&mut bytes);
                (size, *message) = (size + bytes.len(), bytes.into());
            }
            self.client.handle(NOW, packet);
        }
        size
    }

    fn welcomed(map: MapGame) -> Self {
        let mut pair = Self::new(map);
        pair.deliver_to_client(|_| {});
        pair
    }

    #[track_caller]
    fn assert_closed(&mut self, cause: &str) {
        let status = self.client.status();
        assert!(matches!(status, ClientStatus::Closed(reason) if reason.contains(cause)), "{status:?}");
        assert!(self.client.poll_downloaded().is_none() && self.client.game().is_none());
    }
}

#[test]
fn an_announcement_over_the_limit_is_refused() {
    for size in [MAX_ATTACHMENT_BYTES as u64 + 1, u64::MAX] {
        let mut pair = Pair::new(random_map(1, 100));
        // A welcome ends with three bytes after the size, which is one byte below 251, and else a marker and more.
        pair.deliver_to_client(|welcome| {
            let rest = welcome.split_off(welcome.len() - 3);
            assert_eq!(welcome.pop(), Some(100));
            welcome.extend([253].into_iter().chain(size.to_le_bytes()).chain(rest));
        });
        pair.assert_closed("over the limit of 16 MiB");
        assert_eq!(pair.client.wanted_attachment(), None);
    }
}

#[test]
fn altered_or_surplus_bytes_end_the_connection_and_reach_no_cache() {
    let flip: fn(&mut Vec<u8>) = |part| part[50] ^= 1;
    for (alter, cause) in [(flip, "does not match the SHA-256"), (|part| part.push(0), "more data than")] {
        let mut pair = Pair::welcomed(random_map(1, 100));
        pair.deliver_to_server();
        pair.deliver_to_client(alter);
        pair.assert_closed(cause);
    }
}

#[test]
fn bytes_that_were_not_asked_for_end_the_connection() {
    let (mut asking, mut silent) = (Pair::welcomed(random_map(1, 100)), Pair::welcomed(random_map(1, 100)));
    asking.deliver_to_server();
    silent.client.handle(NOW, asking.server.poll_transmit().unwrap().1);
    silent.assert_closed("more data than");
}

#[test]
fn an_attachment_that_the_game_refuses_reaches_no_cache() {
    let mut pair = Pair::welcomed(MapGame(Some("rubble".into())));
    pair.deliver_to_server();
    pair.deliver_to_client(|_| {});
    pair.assert_closed("that is no map");
}

#[test]
fn a_second_request_for_one_world_ends_the_connection() {
    let mut pair = Pair::welcomed(random_map(1, 100_000));
    let request = pair.deliver_to_server().remove(0);
    pair.server.handle(NOW, pair.connection, request);
    pair.deliver_to_client(|_| {});
    pair.assert_closed("out of turn");
}

#[test]
fn nothing_is_sent_without_acknowledgements_and_at_most_half_a_megabyte_is_in_flight() {
    let map = random_map(1, 4 << 20);
    let (mut pair, mut bursts) = (Pair::welcomed(map.clone()), Vec::new());
    while pair.client.game().is_none() {
        pair.deliver_to_server();
        bursts.push(pair.deliver_to_client(|_| {}));
        pair.server.advance(pair.server.deadline());
        assert_eq!(pair.server.poll_transmit(), None);
    }
    assert!(bursts[0] < 2_100 && (490_000..525_000).contains(bursts.iter().max().unwrap()), "{bursts:?}");
    let bytes = map.0.unwrap();
    assert!(pair.client.poll_downloaded() == Some((AttachmentId::of(&bytes), bytes)));
}

#[test]
fn only_the_right_bytes_can_be_supplied_and_then_none_are_sent() {
    let (map, other) = (random_map(1, 5_000), random_map(2, 5_000));
    let mut pair = Pair::welcomed(map.clone());
    assert_eq!(pair.client.wanted_attachment(), map.0.as_deref().map(AttachmentId::of));
    assert!(!pair.client.supply_attachment(other.0.unwrap()));
    assert!(pair.client.supply_attachment(map.0.clone().unwrap()));
    pair.deliver_to_server();
    assert_eq!((pair.deliver_to_client(|_| {}), pair.client.game()), (0, Some(&map)));
    assert!(matches!(pair.server.poll_event(), Some(ServerEvent::Joined { .. })));
}

#[test]
fn an_attachments_id_is_its_sha_256() {
    let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(AttachmentId::of(b"abc").to_string(), expected);
}
