//! Clients that come and go leave nothing behind.

use crate::raw_client::{Fallible, RawClient, first_packet, hello};
use cinderkeep_engine::JoinRequest;
use cinderkeep_host::MatchSettings;
use cinderkeep_native::start_match;
use cinderkeep_quic::{Identity, Limits, Listener};
use cinderkeep_tests::{YARD, wait_for};
use quinn::TransportConfig;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;
use tokio::sync::oneshot;

/// What the server's thread has allocated and not freed.
static HEAP_BYTES: AtomicI64 = AtomicI64::new(0);

const SEATS: u32 = 128;
const STAGES: u32 = 7;
/// Of a client at each stage, with a goodbye and without.
const BATCHES: u32 = 72;

fn heap_bytes() -> i64 {
    HEAP_BYTES.load(Ordering::Relaxed)
}

/// Serves until the result is dropped. A lone match runs on the network's thread, so all of it is counted.
fn serve_counting(listener: Listener, settings: &MatchSettings) -> oneshot::Sender<()> {
    let (server, (running, dropped)) = (start_match(settings).unwrap(), oneshot::channel());
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let stop = async { format!("the test is over: {:?}", dropped.await) };
        let (mut serving, mut is_over) = (Box::pin(listener.serve(server, stop)), false);
        while !is_over {
            let a_while =
                async { tokio::time::timeout(Duration::from_millis(5), &mut serving).await.is_ok() };
            let counted = allocation_counter::measure(|| is_over = runtime.block_on(a_while));
            HEAP_BYTES.fetch_add(counted.bytes_current, Ordering::Relaxed);
        }
    });
    running
}

/// QUIC keeps closed connections for a moment, so this waits until the heap has stopped shrinking.
fn settled_heap_bytes() -> i64 {
    let (mut least, mut steady) = (heap_bytes(), 0);
    wait_for("the heap to settle", || {
        let now = heap_bytes();
        (steady, least) = (if now < least - 1000 { 0 } else { steady + 1 }, now.min(least));
        (steady == 250).then_some(least)
    })
}

/// QUIC takes the shorter of the two ends' time-outs, so the server soon notices those who vanish.
fn impatient() -> TransportConfig {
    let mut transport = TransportConfig::default();
    transport.max_idle_timeout(Duration::from_millis(500).try_into().ok());
    transport
}

async fn reach(server: SocketAddr, stage: u32, says_goodbye: bool) -> Fallible<Option<RawClient>> {
    if stage == 0 {
        if says_goodbye {
            let _given_up = crate::raw_client::dial(server, 1, impatient());
            tokio::task::yield_now().await;
        } else {
            UdpSocket::bind("127.0.0.1:0")?.send_to(&first_packet(impatient()).await, server)?;
        }
        return Ok(None);
    }
    let (mut client, hello) =
        (RawClient::open(server, 1, impatient()).await?, hello(JoinRequest::new("Raw")));
    match stage {
        1 => {}
        2 => client.send.write_all(&hello[..9]).await?,
        3 => client.send.write_all(&hello).await?,
        4 => drop(client.play_until(|it| it.download().is_some()).await?),
        5 => drop(client.play_until(|it| it.game().is_some()).await?),
        _ => drop(client.play_until(|it| it.scene().is_some()).await?),
    }
    Ok(Some(client))
}

/// When the runtime ends, those who said no goodbye vanish.
fn come_and_go(server: SocketAddr) {
    let batch = async {
        let mut clients = tokio::task::JoinSet::new();
        for (stage, says_goodbye) in (0..STAGES).flat_map(|stage| [(stage, true), (stage, false)]) {
            clients.spawn_local(async move {
                // On a busy machine the short time-out can strike early.
                for _ in 0..20 {
                    let Ok(client) = reach(server, stage, says_goodbye).await else { continue };
                    tokio::time::sleep(Duration::from_millis(2)).await;
                    client
                        .iter()
                        .filter(|_| says_goodbye)
                        .for_each(|it| it.connection.close(0u32.into(), b"bye"));
                    tokio::time::sleep(Duration::from_millis(2)).await;
                    return client;
                }
                panic!("no client reached stage {stage}");
            });
        }
        clients.join_all().await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    drop(tokio::task::LocalSet::new().block_on(&runtime, batch));
}

#[test]
fn a_thousand_clients_that_leave_or_vanish_at_every_stage_leave_no_seat_connection_or_memory() {
    let (folder, mut settings, mut limits) =
        (tempfile::tempdir().unwrap(), MatchSettings::default(), Limits::default());
    settings.map = folder.path().join("yard.tmx");
    std::fs::write(&settings.map, YARD).unwrap();
    settings.server.max_players = SEATS;
    settings.server.reconnect_window = Duration::from_millis(100);
    (limits.exempt_loopback, limits.new_connections_per_second, limits.connections_per_address) =
        (false, 10_000, SEATS);
    limits.joins_per_minute = 10_000;
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
    let (server, access) = (listener.local_addr(), listener.access());
    let _hosted = serve_counting(listener.with_limits(limits), &settings);

    let churn = |batches| {
        for _ in 0..batches {
            wait_for("room for a batch", || (access.connections() < SEATS as usize / 2).then_some(()));
            come_and_go(server);
        }
        let peak = heap_bytes();
        wait_for("every connection to end", || (access.connections() == 0).then_some(()));
        wait_for("every seat to be free", || {
            let status = cinderkeep_quic::rooms::query(&server.to_string()).ok()?.status;
            (status.rooms[0].players == 0).then_some(())
        });
        peak
    };
    // Tables keep the room that they once needed, so they are grown before the count.
    for _ in 0..2 {
        churn(BATCHES / 2);
        settled_heap_bytes();
    }
    let bytes_kept_per_cycle = |batches| {
        let before = settled_heap_bytes().min(settled_heap_bytes());
        assert!(before > 10_000, "the server's heap is not being counted");
        let (peak, cycles) = (churn(batches), i64::from(batches * STAGES * 2));
        let after = settled_heap_bytes().min(settled_heap_bytes());
        println!("{cycles} cycles; heap: {before} bytes before, {peak} at their end, {after} after");
        (after - before) / cycles
    };
    // A connection takes about 50,000 bytes. A busy moment can still grow a table once. A leak shows again
    // when the cycles so far are doubled, even one into a table that grows by doubling.
    assert!([BATCHES, 2 * BATCHES].into_iter().any(|batches| bytes_kept_per_cycle(batches) < 100));

    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let mut everyone = Vec::new();
        for _ in 0..SEATS {
            everyone.push(RawClient::join(server, "Ada").await);
        }
    });
}
