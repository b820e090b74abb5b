//! The session layer's client, with QUIC, the wall clock and the download cache.

use super::{ConnectOptions, transport::QuicClientTransport};
use crate::{ChangedCertificate, address::InviteLink, clock};
use cinderkeep_directory::Path;
use cinderkeep_engine::{Client, Game, Scene};
use cinderkeep_files::AttachmentCache;
use cinderkeep_session::{ClientSession, Destination};
use std::fmt;
use tokio::runtime::Handle;

/// A [`Client`] joined to a server over QUIC. Dropping it tells the server.
///
/// When the connection is lost, or silent for 3 s, it connects to the same server again and takes its seat back.
pub struct Remote<G: Game> {
    session: ClientSession<G, QuicClientTransport>,
    pub(super) cache: Option<AttachmentCache>,
}

impl<G: Game> Remote<G> {
    /// Starts to connect, and returns at once. After a [`frame`](Self::frame), any failure shows in
    /// [`Client::status`] as one line for the player.
    pub fn connect(options: ConnectOptions) -> Self {
        Self::start(options, None)
    }

    /// As [`Self::connect`], but the network runs on `runtime` and not on a thread of its own, which suits hundreds
    /// of clients in one process. The close goes out only if the runtime runs on after the drop. It never
    /// [reconnects](ConnectOptions::reconnects), since quinn closes a dropped connection while its runtime runs.
    #[doc(hidden)]
    pub fn connect_on(runtime: &Handle, options: ConnectOptions) -> Self {
        Self::start(ConnectOptions { reconnects: false, ..options }, Some(runtime))
    }

    fn start(mut options: ConnectOptions, runtime: Option<&Handle>) -> Self {
        if let (Destination::Any, Ok(InviteLink { room: Some(room), .. })) =
            (&options.destination, options.address.parse())
        {
            options.destination = Destination::Room(room);
        }
        let transport = QuicClientTransport::connect(options.clone(), runtime);
        let mut session = ClientSession::new(transport, &options.destination, options.request, clock::now());
        session.reconnects = options.reconnects;
        Self { session, cache: options.cache_dir.map(AttachmentCache::new) }
    }

    /// Takes in what has arrived, plays `input`, and gives the scene to draw. Call it once a frame.
    /// There is no scene before the first snapshot, during a download or while there is no connection.
    pub fn frame(&mut self, input: &G::Input) -> Option<&Scene> {
        self.session.receive(clock::now());
        if self.cache.as_mut().is_some_and(|cache| cache.serve(&mut self.session.client)) {
            self.session.transmit();
            return None;
        }
        self.session.frame(clock::now(), input)
    }

    /// The engine's client, for its status, statistics and last scene.
    pub fn client(&self) -> &Client<G> {
        &self.session.client
    }

    /// The engine's client. What it queues is sent with the next frame.
    pub fn client_mut(&mut self) -> &mut Client<G> {
        &mut self.session.client
    }

    /// The name of the room that has let this client in.
    pub fn room(&self) -> Option<&str> {
        self.session.room()
    }

    /// How a link has led to its host. It is `None` for an address.
    pub fn path(&self) -> Option<Path> {
        self.session.transport().path()
    }

    /// Whether a new connection is being sought, or has given no scene yet.
    pub fn is_reconnecting(&self) -> bool {
        self.session.is_reconnecting()
    }

    /// Both fingerprints, if the connection has ended because the server's certificate changed.
    pub fn changed_certificate(&self) -> Option<&ChangedCertificate> {
        self.session.transport().changed_certificate()
    }
}

impl<G: Game> fmt::Debug for Remote<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Remote")
            .field("address", &self.session.transport().address())
            .field("status", self.client().status())
            .finish_non_exhaustive()
    }
}

const _: () = {
    const fn is_resource<T: Send + Sync + 'static>() {}
    #[expect(dead_code, reason = "it only has to compile")]
    const fn for_any<G: Game + Sync>() {
        is_resource::<(Remote<G>, crate::Hosted)>();
    }
};
