//! The session layer's client, with the browser's transports and clock.

use crate::{now, transport::BrowserTransport};
use cinderkeep_engine::transport::build_name;
use cinderkeep_engine::{Client, Game, JoinRequest, Scene};
use cinderkeep_session::{ClientSession, Destination, TransportKind};
use std::{fmt, time::Duration};

/// A browser's congestion control and its processes delay about one packet in a hundred by this much.
const EXTRA_MARGIN: Duration = Duration::from_millis(11);

/// How to join. Make it with [`Self::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConnectOptions {
    /// The player's name and the password.
    pub request: JoinRequest,
    /// Which of the server's rooms.
    pub destination: Destination,
}

impl ConnectOptions {
    /// Options for any room that has a seat.
    pub fn new(request: JoinRequest) -> Self {
        Self { request, destination: Destination::Any }
    }
}

/// A [`Client`] joined to the server that served the page. Dropping it, or closing the tab, tells the server.
///
/// When the connection is lost, or silent for 3 s, it connects again and takes its seat back.
pub struct Remote<G: Game>(ClientSession<G, BrowserTransport>);

impl<G: Game> Remote<G> {
    /// Starts to connect, and returns at once. After a [`frame`](Self::frame), any failure shows in
    /// [`Client::status`] as one line for the player.
    pub fn connect(options: ConnectOptions) -> Self {
        let transport = BrowserTransport::connect(build_name::<G>());
        let mut session = ClientSession::new(transport, &options.destination, options.request, now());
        session.client.set_extra_margin(EXTRA_MARGIN);
        Self(session)
    }

    /// Takes in what has arrived, plays `input`, and gives the scene to draw. Call it once a frame.
    /// There is no scene before the first snapshot, during a download or while there is no connection.
    pub fn frame(&mut self, input: &G::Input) -> Option<&Scene> {
        self.0.receive(now());
        // There is no cache to keep it in.
        self.0.client.poll_downloaded();
        self.0.frame(now(), input)
    }

    /// The engine's client, for its status, statistics and last scene.
    pub fn client(&self) -> &Client<G> {
        &self.0.client
    }

    /// The engine's client. What it queues is sent with the next frame.
    pub fn client_mut(&mut self) -> &mut Client<G> {
        &mut self.0.client
    }

    /// Whether a new connection is being sought, or has given no scene yet.
    pub fn is_reconnecting(&self) -> bool {
        self.0.is_reconnecting()
    }

    /// `webtransport` or `websocket`, once it has connected.
    pub fn transport(&self) -> Option<&'static str> {
        self.0.transport().kind.map(TransportKind::name)
    }

    /// Whether the page is an invitation, so that a directory passes the packets on.
    pub fn is_relayed(&self) -> bool {
        self.0.transport().is_relayed
    }

    /// Why WebTransport failed, if the browser has it and yet the connection is a WebSocket. UDP is usually blocked then.
    pub fn fallback_reason(&self) -> Option<&str> {
        self.0.transport().fallback_reason.as_deref()
    }
}

impl<G: Game> fmt::Debug for Remote<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Remote").field("status", self.client().status()).finish_non_exhaustive()
    }
}

const _: () = {
    const fn is_resource<T: Send + Sync + 'static>() {}
    #[expect(dead_code, reason = "it only has to compile")]
    const fn for_any<G: Game + Sync>() {
        is_resource::<Remote<G>>();
    }
};
