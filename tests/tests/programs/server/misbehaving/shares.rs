//! One address cannot lock the others out. The party is at 127.0.0.2, and real clients at 127.0.0.1.

use super::TestServer;
use crate::raw_client::{RawClient, hello};
use cinderkeep_engine::{JoinRequest, Packet, Server};
use cinderkeep_host::{HostPlan, MatchSettings, PoolSettings};
use cinderkeep_quic::internal::{Destination, Refusal};
use cinderkeep_quic::{ConnectOptions, Limits, Trust};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{OtherBuild, PATIENCE, Player, refusal, wait_for};
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

async fn party(server: &TestServer, size: usize) -> Vec<RawClient> {
    let mut clients = Vec::new();
    for _ in 0..size {
        clients.push(RawClient::join_from(server.address, 2, JoinRequest::new("Party")).await.unwrap());
    }
    clients
}

fn lose_every_connection(server: &mut Server<Cinderkeep>) {
    for connection in server.people().filter_map(|it| it.connection).collect::<Vec<_>>() {
        server.handle(server.deadline(), connection, Packet::Lost("killed".into()));
    }
}

fn options(server: &TestServer, destination: Destination) -> ConnectOptions {
    let mut options = ConnectOptions::new(server.address.to_string(), JoinRequest::new("Ada"), Trust::Any);
    options.destination = destination;
    options
}

/// The players and the spectators of each room.
fn rooms(server: &TestServer) -> Vec<(String, u32, u32)> {
    server.control.status().rooms.into_iter().map(|it| (it.name, it.players, it.spectators)).collect()
}

/// The pools `goals` and `other`, with room for three matches. A client that names nothing gets the first.
fn two_pools() -> TestServer {
    let goals = PoolSettings::goals(&MatchSettings::default());
    let pools = vec![goals.clone(), PoolSettings { name: "other".into(), ..goals }];
    TestServer::serve(
        Limits::default(),
        HostPlan { pools, max_rooms: 3, ..HostPlan::default() }.start().unwrap().0,
    )
}

#[tokio::test]
async fn another_address_gets_a_seat_at_once_whether_the_party_is_live_or_killed() {
    for is_killed in [false, true] {
        let server = TestServer::start(|_, _| {});
        let _party = party(&server, 16).await;
        if is_killed {
            server.control.with_server("main", lose_every_connection).unwrap();
        }
        let _ada = Player::join(server.address, "Ada");
        assert_eq!(rooms(&server), [("main".into(), 16, u32::from(!is_killed))]);
    }
}

#[tokio::test]
async fn a_party_that_has_filled_every_quick_match_room_gives_newcomers_seats_in_one_room() {
    let server = two_pools();
    let _party = party(&server, 12).await;
    assert!(refusal::<OtherBuild<false>>(options(&server, Destination::Any)).contains("another version"));
    let players = [(); 2].map(|()| Player::join_with(options(&server, Destination::QuickMatch(None))));
    assert_eq!(players.each_ref().map(|it| it.remote().room().unwrap()), ["goals-3"; 2]);
    assert_eq!(
        rooms(&server),
        [("goals-1".into(), 4, 0), ("goals-2".into(), 4, 0), ("goals-3".into(), 4, 2)]
    );
}

#[tokio::test]
async fn a_party_that_has_every_room_gives_one_up_to_a_newcomer_in_another_pool() {
    let (server, other) = (two_pools(), Destination::QuickMatch(Some("other".into())));
    let party = party(&server, 12).await;
    assert!(refusal::<OtherBuild<false>>(options(&server, other.clone())).contains("another version"));
    assert_eq!(rooms(&server).len(), 3);
    let _ada = Player::join_with(options(&server, other));
    assert_eq!(
        rooms(&server),
        [("goals-1".into(), 4, 0), ("goals-2".into(), 4, 0), ("other-1".into(), 1, 0)]
    );
    assert!(party[11].closed_for().await.starts_with("the room was closed for a newcomer"));
}

#[tokio::test]
async fn held_seats_count_toward_their_address_until_they_are_given_up_and_their_owner_can_return() {
    let server = TestServer::start(|limits, _| limits.connections_per_address = 4);
    let ada = Player::join(server.address, "Ada");
    let first = party(&server, 4).await;
    server.control.with_server("main", lose_every_connection).unwrap();
    for client in first {
        client.connection.close(0u32.into(), b"");
        client.endpoint.wait_idle().await;
    }
    wait_for("the party's connections to end", || (server.gate.connections() == 1).then_some(()));

    let join = || RawClient::join_from(server.address, 2, JoinRequest::new("Party"));
    assert!(join().await.err().unwrap().ends_with("(the limit is 4, with the seats held for it)"));
    assert_eq!(server.refused(Refusal::AddressConnections), 1);

    let Some(Packet::Message(request)) = ada.remote().client().request_to_return() else {
        panic!("no ticket")
    };
    let mut returned = RawClient::open(server.address, 2, Default::default()).await.unwrap();
    returned.send_message(&request).await;
    returned.receive.read_exact(&mut [0; 4]).await.expect("a welcome");

    let held = server.control.people("main").unwrap().pop().unwrap();
    server.control.kick("main", held.player, "enough").unwrap();
    let mut next = RawClient::open(server.address, 2, Default::default()).await.unwrap();
    next.send.write_all(&hello(JoinRequest::new("Party"))).await.unwrap();
    next.receive.read_exact(&mut [0; 4]).await.expect("a welcome");
}

#[tokio::test]
async fn a_player_who_has_moved_is_listed_at_the_address_where_they_are_now() {
    let server = TestServer::start(|_, _| {});
    let mover = party(&server, 1).await.remove(0);
    mover.endpoint.rebind(UdpSocket::bind((Ipv4Addr::new(127, 0, 0, 3), 0)).unwrap()).unwrap();
    let now = mover.endpoint.local_addr().ok();
    let has_moved = async {
        while server.control.people("main").unwrap()[0].address != now {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, has_moved).await.expect("the new address");
}
