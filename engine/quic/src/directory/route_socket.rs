//! A route of the relay as a socket, on which the directory is the QUIC client for a browser.

use super::relay::Relay;
use crate::{Fingerprint, clock};
use bytes::Bytes;
use cinderkeep_directory::{Code, Refusal, RelayedClient};
use parking_lot::Mutex;
use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, ready};
use tokio::sync::mpsc;

/// quinn needs an address for each end, though the route has only one peer.
pub(super) const PLACEHOLDER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
/// More than a download has under way.
const MAX_QUEUED_PACKETS: usize = 512;

/// Dropping it closes the route. Its socket then sends nothing more, not even QUIC's close.
pub(super) struct Route {
    relay: Arc<Relay>,
    client: RelayedClient,
    sender: mpsc::Sender<Bytes>,
    pub host: Fingerprint,
}

#[derive(Debug)]
pub(super) struct RouteSocket {
    route: Weak<Route>,
    incoming: Mutex<mpsc::Receiver<Bytes>>,
}

impl Route {
    pub fn open(
        relay: &Arc<Relay>,
        code: Code,
        client: RelayedClient,
    ) -> Result<(Arc<Self>, RouteSocket), Refusal> {
        let host =
            Fingerprint(relay.directory.lock().open_route(code, client, None, clock::now())?.fingerprint);
        let (sender, receiver) = mpsc::channel(MAX_QUEUED_PACKETS);
        relay.browsers.lock().insert(client, sender.clone());
        let route = Arc::new(Self { relay: relay.clone(), client, sender, host });
        let socket = RouteSocket { route: Arc::downgrade(&route), incoming: receiver.into() };
        Ok((route, socket))
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        let mut browsers = self.relay.browsers.lock();
        // A new connection from the same port may have taken the route over.
        if browsers.get(&self.client).is_some_and(|it| it.same_channel(&self.sender)) {
            browsers.remove(&self.client);
            self.relay.directory.lock().close_route(self.client);
        }
    }
}

impl AsyncUdpSocket for RouteSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        if let Some(route) = self.route.upgrade() {
            let mut send = |to, bytes: &[u8]| route.relay.udp.send(to, bytes);
            route.relay.directory.lock().relay_to_host(
                route.client,
                transmit.contents,
                clock::now(),
                &mut send,
            );
        }
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context<'_>,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let Some(packet) = ready!(self.incoming.lock().poll_recv(context)) else { return Poll::Pending };
        let len = packet.len().min(buffers[0].len());
        buffers[0][..len].copy_from_slice(&packet[..len]);
        metas[0] = RecvMeta { addr: PLACEHOLDER, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(PLACEHOLDER)
    }
}

#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
