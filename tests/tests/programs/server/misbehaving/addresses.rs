//! The parts of the limits on an address that are QUIC's own: address validation and migration.

use super::TestServer;
use crate::raw_client::{RawClient, first_packet};
use cinderkeep_engine::JoinRequest;
use cinderkeep_session::RefusalKind;
use cinderkeep_tests::PATIENCE;
use quinn::TransportConfig;
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

async fn join(server: &TestServer, from: u8) -> Result<RawClient, String> {
    RawClient::join_from(server.address, from, JoinRequest::new("Ada")).await
}

#[tokio::test]
async fn a_server_with_too_many_connections_says_so_and_still_answers_a_query() {
    let server = TestServer::start(|limits, _| limits.connections = 1);
    let _first = join(&server, 2).await.unwrap();
    assert!(join(&server, 3).await.err().unwrap().starts_with("the server has too many connections"));
    cinderkeep_quic::rooms::query(&server.address.to_string()).unwrap();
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
    assert_eq!(server.refused(RefusalKind::ConnectionRate), 0);
}

#[tokio::test]
async fn a_banned_address_is_told_why_when_it_connects_and_when_a_player_moves_to_it() {
    let server = TestServer::start(|_, _| {});
    server.access.set_bans(|ip| (ip == Ipv4Addr::new(127, 0, 0, 2)).then(|| "you are banned: spam".into()));
    assert_eq!(join(&server, 2).await.err().unwrap(), "you are banned: spam");
    let mover = join(&server, 3).await.unwrap();
    mover.endpoint.rebind(UdpSocket::bind("127.0.0.2:0").unwrap()).unwrap();
    assert_eq!(mover.closed_for().await, "you are banned: spam");
    assert_eq!(server.refused(RefusalKind::Banned), 2);
}

#[tokio::test]
async fn a_player_who_has_moved_is_listed_at_the_address_where_they_are_now() {
    let server = TestServer::start(|_, _| {});
    let mover = join(&server, 2).await.unwrap();
    mover.endpoint.rebind(UdpSocket::bind("127.0.0.3:0").unwrap()).unwrap();
    let has_moved = async {
        while server.control.people("main").unwrap()[0].address != mover.endpoint.local_addr().ok() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, has_moved).await.expect("the new address");
}
