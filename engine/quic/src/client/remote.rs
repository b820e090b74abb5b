//! The part of a connected client that lives with the frames.

use super::{cache::Cache, inbox::Inbox, network::Network};
use crate::{ChangedCertificate, Destination, Trust};
use cinderkeep_engine::{Client, Game, JoinRequest, LinkProfile, Packet, Scene};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{thread, time::Instant};
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::sync::oneshot;

const MAX_QUEUED_PACKETS: usize = 1024;

/// Where and how to join.
#[derive(Clone, Debug)]
pub struct ConnectOptions {
    /// `HOST` or `HOST:PORT`. The host is a name, an IPv4 address or an IPv6 address, which needs
    /// brackets before a port.
    pub address: String,
    /// Which of the server's rooms.
    pub destination: Destination,
    /// The player's name and the password.
    pub request: JoinRequest,
    /// Which certificate to accept.
    pub trust: Trust,
    /// A bad link to simulate on top of the real one.
    pub link: Option<LinkProfile>,
    /// Seeds that link's loss and jitter.
    pub seed: u64,
    /// A folder to keep up to 256 MiB of servers' [attachments](Game::attachment) in, so that none is
    /// downloaded twice. It is made when needed, and one that cannot be used costs only a warning.
    pub cache_dir: Option<PathBuf>,
}

impl ConnectOptions {
    /// Options for any room, with no simulated link and no cache.
    pub fn new(address: impl Into<String>, request: JoinRequest, trust: Trust) -> Self {
        Self {
            address: address.into(),
            destination: Destination::Any,
            request,
            trust,
            link: None,
            seed: 0,
            cache_dir: None,
        }
    }
}

/// A [`Client`] joined to a server over QUIC. Dropping it tells the server.
pub struct Remote<G: Game> {
    client: Client<G>,
    origin: Instant,
    inbox: Inbox,
    cache: Option<Cache>,
    changed: Arc<OnceLock<ChangedCertificate>>,
    room: Arc<OnceLock<String>>,
    outgoing: mpsc::Sender<Packet>,
    hang_up: Option<oneshot::Sender<String>>,
    thread: Option<thread::JoinHandle<()>>,
}

impl<G: Game> Remote<G> {
    /// Starts to connect, and returns at once. After a [`frame`](Self::frame), any failure shows in
    /// [`Client::status`] as one line for the player.
    pub fn connect(options: ConnectOptions) -> Self {
        let ConnectOptions { address, destination, request, trust, link, seed, cache_dir } = options;
        let (origin, inbox) = (Instant::now(), Inbox::default());
        let (outgoing, to_send) = mpsc::channel(MAX_QUEUED_PACKETS);
        let (hang_up, hung_up) = oneshot::channel();
        let (changed, room) = (Arc::new(OnceLock::new()), Arc::new(OnceLock::new()));
        let network = Network {
            address,
            destination,
            room: room.clone(),
            trust,
            link,
            seed,
            origin,
            inbox: inbox.clone(),
            changed: changed.clone(),
            outgoing: to_send,
        };

        let mut client = Client::new(request);
        let thread = thread::Builder::new().name("network".into()).spawn(move || network.run(hung_up));
        if let Err(error) = &thread {
            client.handle(origin.elapsed(), Packet::Close(format!("cannot start the network: {error}")));
        }
        let mut remote = Self {
            client,
            origin,
            inbox,
            cache: cache_dir.map(Cache::new),
            changed,
            room,
            outgoing,
            hang_up: Some(hang_up),
            thread: thread.ok(),
        };
        remote.transmit();
        remote
    }

    /// Takes in what has arrived, plays `input`, and gives the scene to draw. Call it once a frame.
    /// There is no scene before the first snapshot, during a download or after the connection has ended.
    pub fn frame(&mut self, input: &G::Input) -> Option<&Scene> {
        for (arrived_at, packet) in self.inbox.take() {
            self.client.handle(arrived_at, packet);
        }
        if let Some(cache) = &mut self.cache {
            cache.serve(&mut self.client);
        }
        let drawn = self.client.frame(self.origin.elapsed(), input).is_some();
        if let Some(desync) = self.client.poll_desync() {
            tracing::warn!("diverged from the server, which repairs it: {desync}");
        }
        self.transmit();
        self.client.scene().filter(|_| drawn)
    }

    /// The engine's client, for its status, statistics and last scene.
    pub fn client(&self) -> &Client<G> {
        &self.client
    }

    /// The engine's client. What it queues is sent with the next frame.
    pub fn client_mut(&mut self) -> &mut Client<G> {
        &mut self.client
    }

    /// The name of the room that has let this client in.
    pub fn room(&self) -> Option<&str> {
        self.room.get().map(String::as_str)
    }

    /// Both fingerprints, if the connection has ended because the server's certificate changed.
    pub fn changed_certificate(&self) -> Option<&ChangedCertificate> {
        self.changed.get()
    }

    fn transmit(&mut self) {
        while let Some(packet) = self.client.poll_transmit() {
            match packet {
                // It skips the queue and any simulated link, and also stops an attempt to connect.
                Packet::Close(reason) => self.hang_up(reason),
                packet => {
                    if let Err(TrySendError::Full(Packet::Message(_))) = self.outgoing.try_send(packet) {
                        self.hang_up("the network fell too far behind the game".into());
                    }
                }
            }
        }
    }

    fn hang_up(&mut self, reason: String) {
        if let Some(hang_up) = self.hang_up.take() {
            let _ = hang_up.send(reason);
        }
    }
}

impl<G: Game> Drop for Remote<G> {
    fn drop(&mut self) {
        self.client.leave();
        self.transmit();
        self.hang_up = None;
        // The process may be about to exit, so the goodbye is waited for.
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
