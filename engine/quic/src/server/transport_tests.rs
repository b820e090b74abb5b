//! The server's end against the real client's, on loopback. Both run on the test's one thread.

use super::transport::QuicServerTransport;
use crate::client::channel::{self, PacketReceiver, PacketSender};
use crate::clock;
use crate::loopback::{self, PATIENCE};
use crate::network::{Connection, Network};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use cinderkeep_session::Transport;
use std::time::{Duration, Instant};

struct Pair {
    network: Network,
    connection: Connection,
    server: QuicServerTransport,
    client: quinn::Connection,
    sender: PacketSender,
    receiver: PacketReceiver,
    dropped: usize,
}

impl Pair {
    /// Once a first message has opened the stream.
    async fn new() -> Self {
        let (network, address) = loopback::network();
        let (client, connection) = tokio::join!(loopback::connect(address), loopback::accept(&network));
        let (sender, receiver) = channel::open(client.clone(), client.open_bi().await.unwrap());
        sender.send(Packet::Message("hello".into()));
        assert_eq!(connection.read_up_to(9).await.unwrap(), b"\0\0\0\x05hello");
        Self {
            network,
            server: QuicServerTransport::new(connection.clone(), None),
            connection,
            client,
            sender,
            receiver,
            dropped: 0,
        }
    }

    fn send(&mut self, packet: Packet) {
        self.server.send(packet);
        self.server.flush();
    }

    async fn next(&mut self) -> Packet {
        tokio::time::timeout(PATIENCE, self.receiver.receive()).await.unwrap()
    }

    fn server_arrivals(&mut self) -> Vec<(Duration, Packet)> {
        let mut arrivals = Vec::new();
        self.dropped += self.server.receive(clock::now(), &mut arrivals);
        arrivals
    }

    fn server_last_packet(&mut self) -> Packet {
        self.server_arrivals().pop().unwrap().1
    }

    /// Waits until the server has read `total` datagrams in all, and gives those that it still holds.
    async fn server_datagrams(&mut self, total: u64) -> Vec<(Duration, Packet)> {
        let began = Instant::now();
        while self.connection.stats().frame_rx.datagram < total {
            assert!(began.elapsed() < PATIENCE);
            tokio::task::yield_now().await;
            self.network.read_for_tick();
        }
        self.server_arrivals()
    }
}

#[tokio::test]
async fn a_burst_of_16_full_datagrams_is_sent_whole_and_a_longer_one_loses_its_oldest() {
    let mut pair = Pair::new().await;
    for (burst, firsts) in [(16, 0..=0), (100, 80..=84)] {
        (0..burst).for_each(|number| pair.server.send(Packet::Datagram(vec![number; 1100].into())));
        pair.server.flush();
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
    assert!(matches!(pair.server_last_packet(), Packet::Close(own) if own == reason));
}

#[tokio::test]
async fn messages_that_wait_for_room_on_the_stream_arrive_before_the_close() {
    let (mut pair, message) = (Pair::new().await, Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into()));
    (0..50).for_each(|_| pair.server.send(message.clone()));
    pair.send(Packet::Close("over".into()));
    assert_eq!(pair.server_last_packet(), Packet::Close("over".into()), "the game need not wait");
    for _ in 0..50 {
        assert!(pair.next().await == message);
    }
    assert_eq!(pair.next().await, Packet::Close("over".into()));
}

#[tokio::test]
async fn a_close_does_not_wait_for_ever_for_a_client_that_reads_nothing() {
    let (mut pair, message) = (Pair::new().await, Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into()));
    (0..50).for_each(|_| pair.server.send(message.clone()));
    pair.send(Packet::Close("over".into()));
    let error = tokio::time::timeout(PATIENCE, pair.client.closed()).await.unwrap();
    assert_eq!(channel::last_packet(&error), Packet::Close("over".into()));
}

#[tokio::test]
async fn either_end_closes_a_peer_that_stops_reading() {
    let message = Packet::Message(vec![0; Packet::MAX_MESSAGE_BYTES].into());
    let (mut to_stalled_client, mut to_stalled_server) = (Pair::new().await, Pair::new().await);
    for _ in 0..2000 {
        to_stalled_client.send(message.clone());
        to_stalled_server.sender.send(message.clone());
        tokio::task::yield_now().await;
    }
    for last in [to_stalled_client.server_last_packet(), to_stalled_server.next().await] {
        assert!(matches!(last, Packet::Close(reason) if reason.contains("not being read")));
    }
}

#[tokio::test]
async fn a_room_that_takes_no_datagrams_is_left_only_the_newest_and_the_count_of_the_rest() {
    let mut pair = Pair::new().await;
    let numbered = |number| Packet::Datagram(vec![number].into());
    (0..200).for_each(|number| pair.sender.send(numbered(number)));
    assert!(pair.server_datagrams(200).await.into_iter().map(|it| it.1).eq((72..200).map(numbered)));
    assert_eq!(pair.dropped, 72);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_datagram_that_is_read_late_keeps_its_time_of_arrival() {
    const DELAY: Duration = Duration::from_millis(100);
    let (mut pair, began) = (Pair::new().await, Instant::now());
    // Linux starts its timestamps a moment after the first socket has asked for them, so this may take several tries.
    for total in 1.. {
        let before = clock::now();
        pair.sender.send(Packet::Datagram("input".into()));
        // The client's task runs before this one's next turn, and the server's only after the runtime has polled.
        tokio::spawn(async {}).await.unwrap();
        let sent_by = clock::now();
        std::thread::sleep(DELAY);
        if (before..sent_by + DELAY / 2).contains(&pair.server_datagrams(total).await[0].0) {
            return;
        }
        assert!(began.elapsed() < PATIENCE);
    }
}

#[tokio::test]
async fn in_steady_play_quic_sends_nothing_but_one_small_header_for_each_snapshot() {
    let (mut pair, mut overheads) = (Pair::new().await, Vec::new());
    for round in 1..=200 {
        let before = pair.connection.stats().udp_tx;
        pair.sender.send(Packet::Datagram(Bytes::from("input")));
        pair.server_datagrams(round).await;
        pair.send(Packet::Datagram(vec![0; 40].into()));
        pair.next().await;
        let after = pair.connection.stats().udp_tx;
        overheads.push((after.datagrams - before.datagrams, after.bytes - before.bytes - 40));
    }
    // The first rounds also carry the end of the handshake, and a busy machine can make any round unsteady.
    overheads.sort_unstable();
    let (packets, bytes) = overheads[overheads.len() * 3 / 4];
    assert!(packets == 1 && bytes <= 28, "{packets} packets, {bytes} bytes");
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
