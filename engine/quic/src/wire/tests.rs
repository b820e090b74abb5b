use super::{Receiver, Sender, open};
use crate::loopback::{PATIENCE, pair};
use bytes::Bytes;
use cinderkeep_engine::Packet;

/// The client's and the server's halves, once a first message has opened the stream.
async fn channels() -> ((Sender, Receiver), (Sender, Receiver)) {
    let (client, server) = pair().await;
    let client = open(client.clone(), client.open_bi().await.unwrap());
    client.0.send(Packet::Message("hello".into()));
    let mut server = open(server.clone(), server.accept_bi().await.unwrap());
    assert!(matches!(next(&mut server.1).await, Packet::Message(bytes) if bytes == "hello"));
    (client, server)
}

async fn next(receiver: &mut Receiver) -> Packet {
    tokio::time::timeout(PATIENCE, receiver.receive()).await.unwrap()
}

#[tokio::test]
async fn a_burst_of_16_full_datagrams_is_sent_whole_and_a_longer_one_loses_its_oldest() {
    let ((_sender, mut client), (server, _receiver)) = channels().await;
    for (burst, firsts) in [(16, 0..=0), (100, 80..=84)] {
        // Nothing is sent before the next await, so the whole burst meets the buffer.
        (0..burst).for_each(|number| server.send(Packet::Datagram(vec![number; 1100].into())));
        let mut received = Vec::new();
        while received.last() != Some(&(burst - 1)) {
            let Packet::Datagram(bytes) = next(&mut client).await else { panic!("not a datagram") };
            received.push(bytes[0]);
        }
        assert!(firsts.contains(&received[0]), "{received:?}");
        assert_eq!(received, (received[0]..burst).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn both_ends_learn_the_reason_for_a_close_and_the_peer_gets_whole_letters() {
    let ((_sender, mut client), (server, mut server_receiver)) = channels().await;
    let reason = format!("a{}", "é".repeat(200));
    server.send(Packet::Close(reason.clone()));
    assert!(matches!(next(&mut client).await, Packet::Close(heard) if heard == reason[..299]));
    assert!(matches!(next(&mut server_receiver).await, Packet::Close(own) if own == reason));
}

#[tokio::test]
async fn a_peer_that_stops_reading_is_closed() {
    let (_client, (server, mut receiver)) = channels().await;
    let message = Bytes::from(vec![0; Packet::MAX_MESSAGE_BYTES]);
    for _ in 0..2000 {
        server.send(Packet::Message(message.clone()));
        tokio::task::yield_now().await;
    }
    assert!(matches!(next(&mut receiver).await, Packet::Close(reason) if reason.contains("not being read")));
}
