//! Each limit on an address binds that address, in words, and no other.

use super::TestServer;
use crate::raw_client::{RawClient, first_packet, words};
use cinderkeep_engine::{JoinRequest, Packet};
use cinderkeep_quic::internal::Refusal;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_tests::{PATIENCE, Player, bulky_map, wait_for};
use quinn::{ConnectionError, TransportConfig, TransportErrorCode};
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

async fn join(server: &TestServer, from: u8) -> Result<RawClient, String> {
    RawClient::join_from(server.address, from, JoinRequest::new("Ada")).await
}

async fn open(server: &TestServer, from: u8) -> Result<RawClient, ConnectionError> {
    RawClient::open(server.address, from, TransportConfig::default()).await
}

#[tokio::test]
async fn connections_are_limited_for_each_address_and_in_all_and_a_leaver_frees_a_place() {
    let server = TestServer::start(|limits, _| (limits.connections, limits.connections_per_address) = (3, 2));
    let [leaver, _second] = [join(&server, 2).await.unwrap(), join(&server, 2).await.unwrap()];
    assert_eq!(
        join(&server, 2).await.err().unwrap(),
        "too many connections from your address (the limit is 2)"
    );
    let _third = join(&server, 3).await.unwrap();
    assert!(join(&server, 4).await.err().unwrap().starts_with("the server has too many connections"));
    assert_eq!([Refusal::AddressConnections, Refusal::Connections].map(|it| server.refused(it)), [1, 1]);
    cinderkeep_quic::internal::query(&server.address.to_string()).expect("a full server still answers");

    leaver.connection.close(0u32.into(), b"");
    leaver.endpoint.wait_idle().await;
    wait_for("the place to be free", || (server.gate.connections() == 2).then_some(()));
    join(&server, 2).await.unwrap();
}

#[tokio::test]
async fn an_address_that_connects_too_often_is_told_so_and_at_last_gets_no_handshake() {
    let server = TestServer::start(|limits, _| {
        (limits.new_connections_per_second, limits.handshake_seconds) = (1, 60)
    });
    // With these under way, every client must prove its address, and so is judged before its handshake.
    let stalled = UdpSocket::bind("127.0.0.4:0").unwrap();
    for _ in 0..16 {
        stalled.send_to(&first_packet(TransportConfig::default()).await, server.address).unwrap();
    }
    let (mut explained, mut attempts) = (0, 0);
    'hammering: loop {
        let mut batch = tokio::task::JoinSet::new();
        for _ in 0..100 {
            let address = server.address;
            batch.spawn(async move {
                let client = RawClient::open(address, 2, TransportConfig::default()).await?;
                // Those who are let in are closed too, for this nonsense.
                let mut send = client.send;
                let _ = send.write_all(&[0xff; 4]).await;
                Err::<(), _>(client.connection.closed().await)
            });
        }
        attempts += 100;
        assert!(attempts < 5000, "every attempt cost a handshake");
        for error in batch.join_all().await.into_iter().filter_map(Result::err) {
            match error {
                ConnectionError::ConnectionClosed(close) => {
                    assert_eq!(close.error_code, TransportErrorCode::CONNECTION_REFUSED);
                    if explained > 0 {
                        break 'hammering;
                    }
                }
                error => explained += u32::from(words(error).starts_with("your address connects too often")),
            }
        }
    }
    join(&server, 3).await.unwrap();
}

#[tokio::test]
async fn handshakes_that_prove_nothing_are_sent_retries_and_use_up_nothing_of_their_address() {
    const RETRY: u8 = 0b1011_0000;
    let server = TestServer::start(|limits, _| {
        (limits.new_connections_per_second, limits.connections_per_address) = (1, 1);
    });
    // To the server, a sender who never answers is the same as one who forges this address.
    let (claimed, mut reply, mut retries) = (UdpSocket::bind("127.0.0.2:0").unwrap(), [0; 2048], 0);
    claimed.set_read_timeout(Some(PATIENCE)).unwrap();
    while retries < 100 {
        claimed.send_to(&first_packet(TransportConfig::default()).await, server.address).unwrap();
        claimed.recv(&mut reply).unwrap();
        retries += u32::from(reply[0] & RETRY == RETRY);
    }
    join(&server, 2).await.unwrap();
    assert_eq!(server.refused(Refusal::ConnectionRate), 0);
}

#[tokio::test]
async fn wrong_passwords_lock_out_their_address_even_on_connections_opened_before() {
    let server = TestServer::start(|limits, settings| {
        (limits.wrong_passwords_per_minute, limits.handshake_seconds) = (2, 60);
        settings.server.password = Some("ember".into());
    });
    let request = |password: &str| JoinRequest::new("Ada").with_password(Some(password.into()));
    let try_from = |from, password| RawClient::join_from(server.address, from, request(password));
    let early = open(&server, 2).await.unwrap();
    for _ in 0..3 {
        assert!(join(&server, 2).await.err().unwrap().contains("needs a password"), "this is no guess");
    }
    for _ in 0..2 {
        assert_eq!(try_from(2, "ash").await.err().unwrap(), "the password is wrong");
    }
    wait_for("the guesses to count", || (server.refused(Refusal::WrongPassword) == 2).then_some(()));
    for refused in [try_from(2, "ember").await, early.ask_to_join(request("ember")).await] {
        let reason = refused.err().unwrap();
        assert!(reason.starts_with("too many wrong passwords from your address; try again in"), "{reason}");
    }
    try_from(3, "ember").await.unwrap();
}

#[tokio::test]
async fn a_player_reconnects_from_an_address_that_is_locked_out() {
    let server = TestServer::start(|limits, settings| {
        limits.wrong_passwords_per_minute = 1;
        settings.server.password = Some("ember".into());
    });
    let request = |password: &str| JoinRequest::new("Ada").with_password(Some(password.into()));
    let ada =
        Player::join_with(ConnectOptions::new(server.address.to_string(), request("ember"), Trust::Any));
    let try_with = |password| RawClient::join_from(server.address, 2, request(password));
    assert_eq!(try_with("ash").await.err().unwrap(), "the password is wrong");
    assert!(try_with("ember").await.err().unwrap().starts_with("too many wrong passwords"));

    let Some(Packet::Message(hello)) = ada.remote().client().request_to_return() else { panic!("no ticket") };
    let mut returned = open(&server, 2).await.unwrap();
    returned.send_message(&hello).await;
    returned.receive.read_exact(&mut [0; 4]).await.expect("a welcome");
    let people = server.control.people("main").unwrap();
    let addresses: Vec<_> = people.iter().map(|it| it.address).collect();
    assert_eq!(addresses, [returned.endpoint.local_addr().ok()]);
}

#[tokio::test]
async fn a_banned_address_is_told_why_when_it_connects_and_when_a_player_moves_to_it() {
    let server = TestServer::start(|_, _| {});
    server.gate.set_bans(|ip| (ip == Ipv4Addr::new(127, 0, 0, 2)).then(|| "you are banned: spam".into()));
    assert_eq!(join(&server, 2).await.err().unwrap(), "you are banned: spam");
    let mover = join(&server, 3).await.unwrap();
    mover.endpoint.rebind(UdpSocket::bind("127.0.0.2:0").unwrap()).unwrap();
    assert_eq!(mover.closed_for().await, "you are banned: spam");
    assert_eq!(server.refused(Refusal::Banned), 2);
}

#[tokio::test]
async fn a_ban_reaches_a_player_who_had_moved_to_the_address_before() {
    let server = TestServer::start(|_, _| {});
    let (moved_to, was_seen) = (Ipv4Addr::new(127, 0, 0, 2), AtomicBool::new(false));
    // The ban begins once the server has seen the move and allowed it.
    server.gate.set_bans(move |ip| (ip == moved_to && was_seen.swap(true, Relaxed)).then(|| "banned".into()));
    let mover = join(&server, 3).await.unwrap();
    mover.endpoint.rebind(UdpSocket::bind((moved_to, 0)).unwrap()).unwrap();
    assert_eq!(mover.closed_for().await, "banned");
}

#[tokio::test]
async fn an_address_cannot_download_the_map_without_end() {
    let folder = tempfile::tempdir().unwrap();
    let server = TestServer::start(|limits, settings| {
        limits.download_mb_per_hour = 1;
        settings.map = folder.path().join("bulky.tmx");
        std::fs::write(&settings.map, bulky_map(1)).unwrap();
    });
    let mut downloads = 0;
    let reason = loop {
        let mut client = open(&server, 2).await.unwrap();
        if client.play_until(|it| it.download().is_some_and(|it| it.received > 0)).await.is_err() {
            break client.closed_for().await;
        }
        client.connection.close(0u32.into(), b"");
        downloads += 1;
        assert!(downloads < 100, "2 MB were sent");
    };
    assert!(
        downloads >= 25 && reason.starts_with("too many downloads from your address"),
        "{downloads}: {reason}"
    );
    wait_for("the cancelled downloads to count", || (server.refused(Refusal::Unfinished) > 0).then_some(()));
    assert_eq!(server.refused(Refusal::NotJoined), 0);
    open(&server, 3).await.unwrap().play_until(|it| it.scene().is_some()).await.unwrap();
}
