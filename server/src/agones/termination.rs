//! What follows the SIGTERM with which Kubernetes begins to delete a pod.

use cinderkeep_native::signals::watch_for_stop_as_service;
use cinderkeep_quic::rooms::Control;
use cinderkeep_sim::Cinderkeep;
use std::time::Duration;

/// Kept back from the grace period, to tell the players and finish the replays before SIGKILL.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

/// Drains the server, and returns when it must stop even though matches go on.
pub async fn drain(control: &Control<Cinderkeep>, grace_period: Duration) {
    let limit = grace_period.saturating_sub(TIME_TO_STOP);
    tracing::info!("draining on SIGTERM, for up to {} s", limit.as_secs());
    control.drain();
    tokio::select! {
        () = tokio::time::sleep(limit) => tracing::info!("stopping, since the grace period is ending"),
        Some(name) = other_signal() => tracing::info!("stopping on {name}"),
    }
}

/// A pod that is deleted twice may get SIGTERM twice, so that one is passed over.
async fn other_signal() -> Option<&'static str> {
    loop {
        match watch_for_stop_as_service().ok()?.await {
            "SIGTERM" => {}
            name => return Some(name),
        }
    }
}
