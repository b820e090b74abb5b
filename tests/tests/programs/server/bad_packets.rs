//! A client that speaks QUIC but not the game's protocol costs an honest player nothing.

use crate::raw_client::{RawClient, noise};
use cinderkeep_engine::Random;
use cinderkeep_sim::Input;
use cinderkeep_tests::{PATIENCE, Player, ServerProcess};
use std::{net::UdpSocket, time::Duration};

/// Ada plays on, alone, and a newcomer still gets in.
fn assert_unharmed(server: &ServerProcess, mut ada: Player) {
    let _bo = Player::join(server.address(), "Bo");
    ada.see_players(&["Ada", "Bo"]);
    let tick = ada.play_until("a frame", &Input::default(), |scene| Some(scene.tick()));
    ada.play_until("more ticks", &Input::default(), |scene| (scene.tick() > tick + 30).then_some(()));
    assert!(!server.log().contains("panicked"));
}

#[tokio::test]
async fn malformed_streams_end_only_their_own_connection() {
    let server = ServerProcess::start(&[]);
    let ada = Player::join(server.address(), "Ada");
    let mut random = Random::new(1);

    let mut huge = RawClient::connect(server.address()).await;
    huge.send.write_all(&u32::MAX.to_be_bytes()).await.unwrap();
    assert!(huge.closed_for().await.contains("over the limit"));

    let mut cut_short = RawClient::join(server.address(), "Cut").await;
    cut_short.send.write_all(&[0, 0, 0, 9, 1]).await.unwrap();
    cut_short.send.finish().unwrap();
    assert!(cut_short.closed_for().await.contains("stream was ended"));

    for _ in 0..20 {
        let mut no_hello = RawClient::connect(server.address()).await;
        no_hello.send_message(&noise(&mut random, 200)).await;
        no_hello.closed_for().await;
    }
    assert_unharmed(&server, ada);
}

#[tokio::test]
async fn clients_that_never_finish_their_hello_are_closed_and_keep_nobody_out() {
    let server = ServerProcess::start(&["--max-players", "1"]);
    // Enough that the later ones, and the player, must prove their addresses.
    let mut stalled = Vec::new();
    for _ in 0..24 {
        stalled.push(RawClient::connect(server.address()).await);
    }
    stalled[0].send.write_all(&[0, 0]).await.unwrap();
    let address = server.address();
    tokio::task::spawn_blocking(move || drop(Player::join(address, "Ada"))).await.unwrap();
    for client in &stalled {
        assert!(!client.closed_for().await.is_empty());
    }
}

#[tokio::test]
async fn malformed_datagrams_do_not_affect_another_player() {
    let server = ServerProcess::start(&[]);
    let ada = Player::join(server.address(), "Ada");
    let mut random = Random::new(2);
    let not_quic = UdpSocket::bind("127.0.0.1:0").unwrap();
    for max_bytes in [4, 40, 1100].repeat(3) {
        let client = RawClient::join(server.address(), "Noise").await;
        for _ in 0..100 {
            client.connection.send_datagram(noise(&mut random, max_bytes).into()).unwrap();
            not_quic.send_to(&noise(&mut random, 1400), server.address()).unwrap();
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        // quinn never sends a close that finds datagrams waiting for its congestion window.
        let is_sent = async {
            while client.connection.stats().frame_tx.datagram < 100 {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
        };
        tokio::time::timeout(PATIENCE, is_sent).await.unwrap();
        client.connection.close(0u32.into(), b"");
        client.endpoint.wait_idle().await;
    }
    assert_unharmed(&server, ada);
}

#[tokio::test]
async fn a_players_text_cannot_forge_a_line_of_the_log() {
    let server = ServerProcess::start(&[]);
    let client = RawClient::join(server.address(), "A\nforged\x1b[2J").await;
    client.connection.close(0u32.into(), b"bye\nforged\x1b[2J\xff");
    tokio::time::sleep(Duration::from_millis(20)).await;
    server.wait_for_log("bye");
    let log = server.log();
    assert!(!log.contains("\nforged") && !log.contains('\x1b'));
}
