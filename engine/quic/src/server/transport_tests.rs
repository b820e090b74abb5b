//! The server's end against the real client's, on loopback. Both run on the test's one thread.

use super::Connection;
use crate::client::channel::{self, Receiver, Sender};
use crate::loopback::{self, PATIENCE};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use std::time::{Duration, Instant};

struct Pair {
    server: Connection,
    client: quinn::Connection,
    sender: Sender,
    receiver: Receiver,
}

impl Pair {
    /// Once a first message has opened the stream.
    async fn new() -> Self {
        let (network, address) = loopback::network();
        let (client, server) = tokio::join!(loopback::connect(address), loopback::accept(&network));
        let (sender, receiver) = channel::open(client.clone(), client.open_bi().await.unwrap());
        sender.send(Packet::Message("hello".into()));
        assert_eq!(server.read_up_to(9).await.unwrap(), b"\0\0\0\x05hello");
        Self { server, client, sender, receiver }
    }

    fn send(&self, packet: Packet) {
        self.server.queue(packet);
        self.server.network().flush();
    }

    async fn next(&mut self) -> Packet {
        tokio::time::timeout(PATIENCE, self.receiver.receive()).await.unwrap()
    }

    /// Sends `datagrams` up, and gives what the server holds once the last is in.
    async fn deliver(&self, datagrams: impl Iterator<Item = Bytes>) -> Vec<(Instant, Bytes)> {
        datagrams.for_each(|bytes| self.sender.send(Packet::Datagram(bytes)));
        let (mut held, began) = (Vec::new(), Instant::now());
        while self.server.stats().frame_rx.datagram < self.client.stats().frame_tx.datagram || held.is_empty()
        {
            assert!(began.elapsed() < PATIENCE);
            tokio::task::yield_now().await;
            self.server.network().gather();
            self.server.take_datagrams(|at, bytes| held.push((at, bytes)));
        }
        held
    }
}

#[tokio::test]
async fn a_burst_of_16_full_datagrams_is_sent_whole_and_a_longer_one_loses_its_oldest() {
    let mut pair = Pair::new().await;
    for (burst, firsts) in [(16, 0..=0), (100, 80..=84)] {
        (0..burst).for_each(|number| pair.server.queue(Packet::Datagram(vec![number; 1100].into())));
        pair.server.network().flush();
        let mut received = Vec::new();
        while received.last() != Some(&(burst - 1)) {
            let Packet::Datagram(bytes) = pair.next().await else { panic!("not a datagram") };
            received.push(bytes[0]);
        }
        assert!(firsts.contains(&received[0]), "{received:?}");
        assert_eq!(received, (received[0]..burst).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn both_ends_learn_the_reason_for_a_close_and_the_peer_gets_whole_letters() {
    let (mut pair, reason) = (Pair::new().await, format!("a{}", "é".repeat(200)));
    pair.send(Packet::Close(reason.clone()));
    assert!(matches!(pair.next().await, Packet::Close(heard) if heard == reason[..299]));
    assert!(matches!(pair.server.last_packet(), Packet::Close(own) if own == reason));
}

#[tokio::test]
async fn messages_that_wait_for_room_on_the_stream_arrive_before_the_close() {
    let (mut pair, message) = (Pair::new().await, Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into()));
    (0..50).for_each(|_| pair.server.queue(message.clone()));
    pair.send(Packet::Close("over".into()));
    assert_eq!(pair.server.last_packet(), Packet::Close("over".into()), "the game need not wait");
    for _ in 0..50 {
        assert!(pair.next().await == message);
    }
    assert_eq!(pair.next().await, Packet::Close("over".into()));
}

#[tokio::test]
async fn a_close_does_not_wait_for_ever_for_a_client_that_reads_nothing() {
    let (pair, message) = (Pair::new().await, Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into()));
    (0..50).for_each(|_| pair.server.queue(message.clone()));
    pair.send(Packet::Close("over".into()));
    let error = tokio::time::timeout(PATIENCE, pair.client.closed()).await.unwrap();
    assert_eq!(channel::last_packet(&error), Packet::Close("over".into()));
}

#[tokio::test]
async fn either_end_closes_a_peer_that_stops_reading() {
    let message = Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into());
    let (deaf_client, mut deaf_server) = (Pair::new().await, Pair::new().await);
    for _ in 0..2000 {
        deaf_client.send(message.clone());
        deaf_server.sender.send(message.clone());
        tokio::task::yield_now().await;
    }
    for last in [deaf_client.server.last_packet(), deaf_server.next().await] {
        assert!(matches!(last, Packet::Close(reason) if reason.contains("not being read")));
    }
}

#[tokio::test]
async fn a_room_that_takes_no_datagrams_is_left_only_the_newest() {
    let pair = Pair::new().await;
    let held = pair.deliver((0..200).map(|number| vec![number].into())).await;
    assert!(held.iter().map(|(_, bytes)| bytes[0]).eq(72..200));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_datagram_that_is_read_late_keeps_its_time_of_arrival() {
    let pair = Pair::new().await;
    // Linux begins to stamp packets a moment after the first socket has asked for it.
    tokio::time::sleep(Duration::from_millis(200)).await;
    let before = Instant::now();
    pair.sender.send(Packet::Datagram("input".into()));
    // The client's task runs before this one's next turn, and the server's only after the runtime has polled.
    tokio::spawn(async {}).await.unwrap();
    let wait = Duration::from_millis(100);
    let sent_by = Instant::now();
    std::thread::sleep(wait);
    let held = pair.deliver(std::iter::empty()).await;
    assert!((before..sent_by + wait / 2).contains(&held[0].0), "{:?}", held[0].0 - before);
}

#[tokio::test]
async fn in_steady_play_a_snapshot_costs_20_bytes_of_quic_and_few_carry_an_acknowledgement() {
    const ROUNDS: u64 = 100;
    let mut pair = Pair::new().await;
    let mut before = pair.server.stats();
    for round in 0..2 * ROUNDS {
        if round == ROUNDS {
            before = pair.server.stats();
        }
        pair.deliver([Bytes::from("input")].into_iter()).await;
        pair.send(Packet::Datagram(vec![0; 40].into()));
        pair.next().await;
    }
    let after = pair.server.stats();
    let (packets, acks) =
        (after.udp_tx.datagrams - before.udp_tx.datagrams, after.frame_tx.acks - before.frame_tx.acks);
    let overhead = after.udp_tx.bytes - before.udp_tx.bytes - 40 * ROUNDS;
    assert!(packets <= ROUNDS + 2 && acks <= ROUNDS / 4, "{packets} packets, {acks} acknowledgements");
    assert!(overhead <= 22 * ROUNDS, "{overhead} bytes");
}

#[tokio::test]
async fn empty_packets_count_toward_the_limit_on_one_reading() {
    let (network, address) = loopback::network();
    let stranger = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    (0..100).for_each(|_| _ = stranger.send_to(&[], address).unwrap());
    let reading = network.change(|state| state.hub.read(&mut state.batch, 32)).unwrap();
    assert!(reading.has_more);
}

#[tokio::test]
async fn a_packet_past_the_advertised_size_is_ignored() {
    let (_network, address) = loopback::network();
    let stranger = tokio::net::UdpSocket::bind("127.0.0.1:0").await.unwrap();
    // An unknown version is answered, with the sender's connection id of one byte.
    for (size, id) in [(1_473, 1), (1_472, 2)] {
        let mut packet = vec![0xc0, 0x1a, 0x2a, 0x3a, 0x4a, 0, 1, id];
        packet.resize(size, 0);
        stranger.send_to(&packet, address).await.unwrap();
    }
    let mut answer = [0; 64];
    tokio::time::timeout(PATIENCE, stranger.recv(&mut answer)).await.unwrap().unwrap();
    assert_eq!(answer[5..7], [1, 2]);
}
