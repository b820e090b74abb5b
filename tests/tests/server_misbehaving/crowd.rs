//! Honest players beside clients that flood, stall and send garbage.

use crate::TestServer;
use crate::clients::Misbehaviour;
use crate::raw_client::RawClient;
use cinderkeep_engine::{ClientStatus, JoinRequest, Random};
use cinderkeep_quic::{ConnectOptions, Refusal, Remote, Trust};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::wait_for;
use quinn::TransportConfig;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const WINDOW_TICKS: u32 = 180;

/// How often each misbehaviour has been closed. They come back until this is dropped.
type Closes = Arc<[AtomicU32; 8]>;

fn misbehave(server: SocketAddr, closes: &Closes) -> JoinHandle<()> {
    let closes = Arc::downgrade(closes);
    let all = async move {
        let mut clients = tokio::task::JoinSet::new();
        for (index, (misbehaviour, expected)) in Misbehaviour::ALL.into_iter().enumerate() {
            let (closes, mut random) = (closes.clone(), Random::new(index as u64));
            clients.spawn_local(async move {
                loop {
                    let reason = misbehaviour.until_closed(server, &mut random).await;
                    assert!(reason.contains(expected), "{misbehaviour:?}: {reason}");
                    closes.upgrade().map(|it| it[index].fetch_add(1, Relaxed));
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
            });
        }
        while closes.strong_count() > 0 {
            assert!(clients.try_join_next().is_none(), "a misbehaving client was not told the right reason");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    thread::spawn(move || tokio::task::LocalSet::new().block_on(&runtime, all))
}

/// Draws a frame for each, and gives the server's tick and the snapshots so far, once all have a scene.
fn play(players: &mut [Remote<Cinderkeep>]) -> Option<Vec<(u32, u64)>> {
    let count = |player: &mut Remote<Cinderkeep>| {
        let tick = player.frame(&Input::default()).map(|scene| scene.tick().0);
        assert!(
            !matches!(player.client().status(), ClientStatus::Closed(_)),
            "{:?}",
            player.client().status()
        );
        Some((tick?, player.client().stats().snapshots))
    };
    players.iter_mut().map(count).collect::<Vec<_>>().into_iter().collect()
}

/// Snapshots for each tick, of the player who got the fewest.
fn worst_share(from: &[(u32, u64)], to: &[(u32, u64)]) -> f64 {
    let shares = from.iter().zip(to).map(|(from, to)| (to.1 - from.1) as f64 / f64::from(to.0 - from.0));
    shares.fold(f64::INFINITY, f64::min)
}

#[test]
fn eight_players_keep_their_snapshot_rate_while_eight_clients_flood_stall_and_send_garbage() {
    let server = TestServer::start(|limits, settings| {
        // So that the misbehaving can come back as often as they like.
        (limits.exempt_loopback, limits.idle_seconds) = (true, 8);
        settings.server.max_players = 32;
    });
    let options = || ConnectOptions::new(server.address.to_string(), JoinRequest::new("Ada"), Trust::Any);
    let mut players = [(); 8].map(|()| Remote::connect(options()));
    let start = wait_for("all to join", || play(&mut players));
    let closes = Closes::default();
    let misbehaving = misbehave(server.address, &closes);

    // A machine that is busy with other work makes the server run two ticks at once, and send one
    // snapshot for both. That spoils some windows, but harm from these clients would spoil them all.
    let (mut window_start, mut shares) = (start.clone(), Vec::new());
    let end = wait_for("3 s with 95% of snapshots, and each misbehaving client to be closed", || {
        assert!(!misbehaving.is_finished());
        let now = play(&mut players)?;
        if now[0].0 >= window_start[0].0 + WINDOW_TICKS {
            shares.push(worst_share(&std::mem::replace(&mut window_start, now.clone()), &now));
            println!("snapshots a tick, worst player: {:.3}", shares[shares.len() - 1]);
        }
        // In the first window they are still connecting.
        let kept_rate = shares.iter().skip(1).any(|share| *share >= 0.95);
        (kept_rate && closes.iter().all(|it| it.load(Relaxed) > 0)).then_some(now)
    });
    println!("over {} ticks: {:.3}; closes: {closes:?}", end[0].0 - start[0].0, worst_share(&start, &end));
    drop(closes);
    misbehaving.join().unwrap();
    assert!(server.refused(Refusal::Flood) >= 3 && server.refused(Refusal::Idle) >= 1);
}

#[tokio::test]
async fn a_flood_of_quics_own_frames_is_closed_though_the_game_sees_none_of_it() {
    let server = TestServer::start(|limits, _| limits.packets_per_second = 5);
    let mut transport = TransportConfig::default();
    transport.keep_alive_interval(Some(Duration::from_millis(1)));
    let client = RawClient::open(server.address, 1, transport).await.unwrap();
    let client = client.ask_to_join(JoinRequest::new("Ping")).await.unwrap();
    assert_eq!(client.closed_for().await, "too many packets were sent");
}
