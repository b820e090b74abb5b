//! A client's QUIC connection as a [`Transport`], for the thread that draws the frames.

use super::network::{ClientNetwork, ClientShared};
use crate::{ChangedCertificate, ConnectOptions, Trust, clock, wire};
use cinderkeep_directory::Path;
use cinderkeep_engine::Packet;
use cinderkeep_session::{ClientTransport, Transport, TransportKind, TransportStats};
use std::sync::Arc;
use std::{thread, time::Duration};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::sync::oneshot;

const MAX_QUEUED_PACKETS: usize = 1024;

pub(super) struct QuicClientTransport {
    shared: Arc<ClientShared>,
    outgoing: mpsc::Sender<Packet>,
    close: Option<oneshot::Sender<String>>,
    thread: Option<thread::JoinHandle<()>>,
}

impl QuicClientTransport {
    /// Starts to connect, on `runtime` or else on a new thread.
    pub fn connect(options: ConnectOptions, runtime: Option<&Handle>) -> Self {
        Self::start(ClientShared::new(options, None), runtime)
    }

    fn start(shared: ClientShared, runtime: Option<&Handle>) -> Self {
        let shared = Arc::new(shared);
        let ((outgoing, to_send), (close, closed)) = (mpsc::channel(MAX_QUEUED_PACKETS), oneshot::channel());
        let network = ClientNetwork::new(shared.clone(), to_send);
        let thread = match runtime {
            Some(runtime) => {
                runtime.spawn(network.run(closed));
                Ok(None)
            }
            None => thread::Builder::new()
                .name("network".into())
                .spawn(move || network.block_on(closed))
                .map(Some),
        };
        if let Err(error) = &thread {
            let _ =
                shared.inbox.push(clock::now(), Packet::Lost(format!("cannot start the network: {error}")));
        }
        Self { shared, outgoing, close: Some(close), thread: thread.ok().flatten() }
    }

    pub fn address(&self) -> &str {
        &self.shared.options.address
    }

    pub fn path(&self) -> Option<Path> {
        self.shared.found.get().map(|it| it.path)
    }

    pub fn changed_certificate(&self) -> Option<&ChangedCertificate> {
        self.shared.changed_certificate.get()
    }

    fn close(&mut self, reason: String) {
        if let Some(close) = self.close.take() {
            let _ = close.send(reason);
        }
    }
}

impl Transport for QuicClientTransport {
    fn kind(&self) -> TransportKind {
        TransportKind::Quic
    }

    fn send(&mut self, packet: Packet) {
        match packet {
            // A close skips any simulated link, and also stops an attempt to connect.
            Packet::Close(reason) => self.close(reason),
            packet => {
                if let Err(TrySendError::Full(Packet::Message(_))) = self.outgoing.try_send(packet) {
                    self.close("the network fell too far behind the game".into());
                }
            }
        }
    }

    fn receive(&mut self, _now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        arrivals.extend(self.shared.inbox.take());
        0
    }

    fn stats(&self) -> TransportStats {
        self.shared.connection.get().map(|it| wire::transport_stats(&it.stats())).unwrap_or_default()
    }
}

impl ClientTransport for QuicClientTransport {
    fn reconnect(&self) -> Option<Self> {
        let trust = Trust::Only(*self.shared.fingerprint.get()?);
        let options = ConnectOptions { trust, ..self.shared.options.clone() };
        Some(Self::start(ClientShared::new(options, self.shared.found.get().copied()), None))
    }

    fn server_identity(&self) -> Vec<u8> {
        self.shared.fingerprint.get().map(|it| it.0.into()).unwrap_or_default()
    }

    fn rebind(&mut self) {
        self.shared.rebind.notify_one();
    }
}

impl Drop for QuicClientTransport {
    fn drop(&mut self) {
        self.close = None;
        // The process may be about to exit, so any close is waited for.
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
