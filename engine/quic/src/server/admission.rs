//! Lets clients in, within limits, and passes what each sends to the match.

use super::allowance::Allowance;
use super::authority::Arrival;
use crate::wire::{self, Receiver, Sender, settings::HANDSHAKE_TIMEOUT};
use cinderkeep_engine::Packet;
use quinn::{Endpoint, Incoming};
use std::{sync::Arc, time::Instant};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::timeout_at;

/// Well above the most seats and spectators, so that a full server can still say that it is full.
pub(super) const MAX_CONNECTIONS: usize = 512;
/// A whole match can join at once.
const MAX_HANDSHAKES: usize = 256;
/// Beyond these, a client first proves its address, so forged ones cannot use up the rest.
const MAX_UNPROVEN_HANDSHAKES: usize = 16;

pub(super) async fn run(endpoint: &Endpoint, arrivals: mpsc::Sender<Arrival>) {
    let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
    while let Some(incoming) = endpoint.accept().await {
        let under_way = MAX_HANDSHAKES - handshakes.available_permits();
        if under_way >= MAX_UNPROVEN_HANDSHAKES && !incoming.remote_address_validated() {
            let _ = incoming.retry();
        } else if endpoint.open_connections() < MAX_CONNECTIONS
            && let Ok(permit) = handshakes.clone().try_acquire_owned()
        {
            tokio::spawn(attend(incoming, permit, arrivals.clone()));
        } else {
            incoming.refuse();
        }
        // Lets the handshake count as a connection before the next is judged.
        tokio::task::yield_now().await;
    }
}

/// One client, from its handshake to its close.
async fn attend(incoming: Incoming, handshake: OwnedSemaphorePermit, arrivals: mpsc::Sender<Arrival>) {
    let address = incoming.remote_address();
    let (sender, mut receiver) = match shake_hands(incoming).await {
        Ok(halves) => halves,
        // Anyone can cause these by the thousand, so they stay out of the usual log.
        Err(reason) => return tracing::debug!(%address, ?reason, "handshake failed"),
    };
    drop(handshake);

    let (reply, named) = oneshot::channel();
    // If the match has stopped, the connection is held until the endpoint closes it with the reason.
    let _ = arrivals.send(Arrival::Connected { sender, reply }).await;
    let connection = named.await.ok();
    let mut allowance = Allowance::new(Instant::now());
    loop {
        let packet = receiver.receive().await;
        let at = Instant::now();
        let packet = match &packet {
            Packet::Datagram(bytes) | Packet::Message(bytes) if !allowance.spend(at, bytes.len()) => {
                receiver.close("too many packets were sent")
            }
            _ => packet,
        };
        let last = matches!(packet, Packet::Close(_));
        if let Some(connection) = connection {
            let _ = arrivals.send(Arrival::Packet { connection, at, packet }).await;
        }
        if last {
            return;
        }
    }
}

async fn shake_hands(incoming: Incoming) -> Result<(Sender, Receiver), String> {
    let deadline = tokio::time::Instant::now() + HANDSHAKE_TIMEOUT;
    let connection = timeout_at(deadline, incoming.into_future())
        .await
        .map_err(|_| "the handshake took too long")?
        .map_err(|error| wire::describe(&error))?;
    match timeout_at(deadline, connection.accept_bi()).await {
        Ok(Ok(stream)) => Ok(wire::open(connection, stream)),
        Ok(Err(error)) => Err(wire::describe(&error)),
        Err(_elapsed) => {
            let reason = "no hello came in time";
            wire::close(&connection, reason);
            Err(reason.into())
        }
    }
}
