//! Honest players beside clients that flood, stall and send garbage.

use super::TestServer;
use super::clients::Misbehaviour;
use crate::raw_client::RawClient;
use cinderkeep_engine::{ClientStatus, JoinRequest, Random};
use cinderkeep_quic::internal::{Counters, Refusal};
use cinderkeep_quic::{ConnectOptions, Remote, Trust};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::wait_for;
use quinn::TransportConfig;
use std::collections::BTreeSet;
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

struct Window {
    start: Vec<(u32, u64)>,
    counters: Counters,
    ticks_drawn: BTreeSet<u32>,
}

impl Window {
    fn open(start: &[(u32, u64)], server: &TestServer) -> Self {
        Self { start: start.into(), counters: server.control.counters(), ticks_drawn: BTreeSet::new() }
    }

    /// A busy machine makes the server run several ticks at once, with one snapshot for them all.
    /// That is excused only if the machine kept this thread from drawing each tick too.
    fn kept_rate(self, end: &[(u32, u64)], server: &TestServer) -> bool {
        let (from, to) = (self.counters, server.control.counters());
        let on_time = 1.0 - (to.late_ticks - from.late_ticks) as f64 / (to.ticks - from.ticks) as f64;
        let drawn = self.ticks_drawn.len() as f64 / f64::from(end[0].0 - self.start[0].0);
        let snapshots = worst_share(&self.start, end);
        println!("of all ticks: {snapshots:.3} with a snapshot, {on_time:.3} on time, {drawn:.3} drawn");
        snapshots >= 0.95 * if drawn >= 0.98 { 1.0 } else { on_time }
    }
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

    let (mut window, mut verdicts) = (Window::open(&start, &server), Vec::new());
    let end = wait_for("3 s at the full rate, and each misbehaving client to be closed", || {
        assert!(!misbehaving.is_finished());
        let now = play(&mut players)?;
        window.ticks_drawn.insert(now[0].0);
        if now[0].0 >= window.start[0].0 + WINDOW_TICKS {
            verdicts
                .push(std::mem::replace(&mut window, Window::open(&now, &server)).kept_rate(&now, &server));
        }
        // In the first window they are still connecting. A hiccup of the machine may spoil
        // another, but harm from these clients would spoil them all.
        let kept_rate = verdicts.iter().skip(1).any(|it| *it);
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
