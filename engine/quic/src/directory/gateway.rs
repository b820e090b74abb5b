//! Joins a browser to a host: the directory ends its WebTransport or WebSocket, and passes its packets on over QUIC.
//!
//! A desktop's QUIC is relayed unopened, but a browser's first packet cannot say which host it is for, and a WebSocket
//! is not QUIC at all. The page seals its hello for the host, so the password still does not pass here in the clear.

use super::relay::Relay;
use super::route_socket::{PLACEHOLDER, Route};
use crate::client::channel::{self, PacketReceiver, PacketSender};
use crate::clock;
use crate::dial::{Dialled, connect_to_host};
use crate::wire::{Purpose, settings::LINGER};
use cinderkeep_directory::{Code, RelayedClient};
use cinderkeep_engine::Packet;
use cinderkeep_session::Transport;
use std::{sync::Arc, time::Duration};
use tokio::time::{MissedTickBehavior, timeout};

/// A transport sends its keep-alives and notices a timeout only when it is read.
const READ_INTERVAL: Duration = Duration::from_millis(100);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(50);

/// Runs until either end closes, and gives the last packet for the browser. If it is dropped instead, or if the browser
/// is lost, the host is told nothing and so holds the seat.
pub(super) async fn run<F: Future<Output = ()>>(
    relay: &Arc<Relay>,
    (code, client): (Code, RelayedClient),
    browser: &mut impl Transport,
    readable: impl Fn() -> F,
) -> Packet {
    let (route, socket) = match Route::open(relay, code, client) {
        Ok(opened) => opened,
        Err(refusal) => return Packet::Lost(format!("the directory {refusal}")),
    };
    let dialled = match connect_to_host(Arc::new(socket), Purpose::Play, PLACEHOLDER, route.host).await {
        Ok(dialled) => dialled,
        Err(error) => return Packet::Lost(error.to_string()),
    };
    match dialled.connection.open_bi().await {
        Ok(stream) => {
            exchange(browser, readable, &dialled, channel::open(dialled.connection.clone(), stream)).await
        }
        Err(error) => channel::last_packet(&error),
    }
}

async fn exchange<F: Future<Output = ()>>(
    browser: &mut impl Transport,
    readable: impl Fn() -> F,
    dialled: &Dialled,
    (to_host, mut from_host): (PacketSender, PacketReceiver),
) -> Packet {
    let (mut arrivals, mut reads) = (Vec::new(), tokio::time::interval(READ_INTERVAL));
    reads.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            packet = from_host.receive() => {
                if packet.is_last() {
                    return packet;
                }
                browser.send(packet);
                browser.flush();
            }
            () = readable() => {}
            _ = reads.tick() => {}
        }
        browser.receive(clock::now(), &mut arrivals);
        for (_, packet) in arrivals.drain(..) {
            match packet {
                Packet::Lost(_) => return packet,
                Packet::Close(reason) => {
                    let _ = timeout(LINGER, to_host.finish()).await;
                    dialled.close(&reason, CLOSE_TIMEOUT).await;
                    return Packet::Close(reason);
                }
                packet => to_host.send(packet),
            }
        }
        // Neither end needs I/O to be ready, so a flood would otherwise starve the relay.
        tokio::task::consume_budget().await;
    }
}
