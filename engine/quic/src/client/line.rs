//! One connection, as the frames' thread sees it.

use super::{ConnectOptions, inbox::Inbox, network::Network};
use crate::{ChangedCertificate, Fingerprint};
use cinderkeep_engine::Packet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::{thread, time::Instant};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::sync::oneshot;

const MAX_QUEUED_PACKETS: usize = 1024;

/// What the network's thread has found out.
#[derive(Default)]
pub(super) struct Findings {
    pub shown: OnceLock<Fingerprint>,
    pub changed: OnceLock<ChangedCertificate>,
    pub room: OnceLock<String>,
    pub is_silent: AtomicBool,
}

/// Dropping it tells the server nothing, which would take a close for a goodbye.
pub(super) struct Line {
    pub inbox: Inbox,
    pub findings: Arc<Findings>,
    pub opened_at: Instant,
    outgoing: mpsc::Sender<Packet>,
    hang_up: Option<oneshot::Sender<String>>,
    thread: Option<thread::JoinHandle<()>>,
}

impl Line {
    /// Starts to connect, on `runtime` or else on a new thread. Times in the inbox count from `origin`.
    pub fn open(options: ConnectOptions, origin: Instant, runtime: Option<&Handle>) -> Self {
        let (inbox, findings) = (Inbox::default(), Arc::<Findings>::default());
        let (outgoing, to_send) = mpsc::channel(MAX_QUEUED_PACKETS);
        let (hang_up, hung_up) = oneshot::channel();
        let mut network = Network {
            options,
            origin,
            inbox: inbox.clone(),
            findings: findings.clone(),
            outgoing: to_send,
            last_message_at: None,
        };
        let thread = match runtime {
            Some(runtime) => {
                runtime.spawn(async move { network.connect_and_carry(hung_up).await });
                Ok(None)
            }
            None => {
                thread::Builder::new().name("network".into()).spawn(move || network.run(hung_up)).map(Some)
            }
        };
        if let Err(error) = &thread {
            let _ = inbox.push(origin.elapsed(), Packet::Lost(format!("cannot start the network: {error}")));
        }
        Self {
            inbox,
            findings,
            opened_at: Instant::now(),
            outgoing,
            hang_up: Some(hang_up),
            thread: thread.ok().flatten(),
        }
    }

    pub fn send(&mut self, packet: Packet) {
        match packet {
            // It waits for no simulated link, and also stops an attempt to connect.
            Packet::Close(reason) => self.hang_up(reason),
            packet => {
                if let Err(TrySendError::Full(Packet::Message(_))) = self.outgoing.try_send(packet) {
                    self.hang_up("the network fell too far behind the game".into());
                }
            }
        }
    }

    /// Whether the server has not answered for so long that the connection may be dead.
    pub fn is_silent(&self) -> bool {
        self.findings.is_silent.load(Relaxed)
    }

    fn hang_up(&mut self, reason: String) {
        if let Some(hang_up) = self.hang_up.take() {
            let _ = hang_up.send(reason);
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.hang_up = None;
        // The process may be about to exit, so any goodbye is waited for.
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
