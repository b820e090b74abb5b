//! Notices a dead path long before QUIC's time-out does.

use super::{dial::Dialled, socket};
use quinn::ConnectionStats;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(100);
/// After this many intervals the socket is replaced, which mends one that is tied to a network that has gone,
/// and gets a new mapping from a router that has spoilt the old. The connection goes on.
const REBIND_AFTER: u32 = 10;
const SILENT_AFTER: u32 = 30;
/// Fewer may be acknowledgements alone, which get no answer.
const LEAST_UNANSWERED: u64 = 4;

/// Keeps `is_silent` up to date, and never ends. It counts intervals rather than time, since a
/// process that was suspended has not been listening.
pub(super) async fn watch<T>(Dialled { endpoint, connection, .. }: &Dialled, is_silent: &AtomicBool) -> T {
    let (mut last_heard, mut quiet, mut has_rebound) = (connection.stats(), 0, false);
    loop {
        tokio::time::sleep(INTERVAL).await;
        let stats = connection.stats();
        quiet += 1;
        if frames_heard(&stats) > frames_heard(&last_heard) {
            (last_heard, quiet, has_rebound) = (stats, 0, false);
        }
        let is_unanswered = stats.udp_tx.datagrams - last_heard.udp_tx.datagrams >= LEAST_UNANSWERED;
        is_silent.store(is_unanswered && quiet >= SILENT_AFTER, Relaxed);
        if is_unanswered && quiet >= REBIND_AFTER && !has_rebound {
            has_rebound = socket::toward(connection.remote_address())
                .and_then(|it| endpoint.rebind_abstract(it))
                .is_ok();
        }
    }
}

/// Not packets, since a restarted server answers the old connection with some that mean nothing.
fn frames_heard(ConnectionStats { frame_rx, .. }: &ConnectionStats) -> u64 {
    frame_rx.acks + frame_rx.datagram + frame_rx.stream + frame_rx.ping
}
