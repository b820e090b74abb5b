//! The part of a connected client that lives with the frames.

use super::recovery::{Progress, Recovery};
use super::{ConnectOptions, cache::Cache, line::Line};
use crate::internal::Destination;
use crate::{ChangedCertificate, Trust};
use cinderkeep_engine::{Client, Game, Packet, Scene, Tick};
use std::fmt;
use std::time::{Duration, Instant};
use tokio::runtime::Handle;

/// A [`Client`] joined to a server over QUIC. Dropping it tells the server.
///
/// When the connection is lost, or silent for 3 s, it dials the same server again and takes its place back.
pub struct Remote<G: Game> {
    client: Client<G>,
    options: ConnectOptions,
    origin: Instant,
    pub(super) cache: Option<Cache>,
    line: Line,
    recovery: Option<Recovery>,
    logged_desync: Option<Tick>,
}

impl<G: Game> Remote<G> {
    /// Starts to connect, and returns at once. After a [`frame`](Self::frame), any failure shows in
    /// [`Client::status`] as one line for the player.
    pub fn connect(options: ConnectOptions) -> Self {
        Self::start(options, None)
    }

    /// As [`Self::connect`], but the network runs on `runtime` and not on a thread of its own, which suits hundreds
    /// of clients in one process. The goodbye goes out only if the runtime runs on after the drop. It never
    /// [reconnects](ConnectOptions::reconnects), since only the end of its runtime abandons a connection in silence.
    #[doc(hidden)]
    pub fn connect_on(runtime: &Handle, options: ConnectOptions) -> Self {
        Self::start(ConnectOptions { reconnects: false, ..options }, Some(runtime))
    }

    fn start(options: ConnectOptions, runtime: Option<&Handle>) -> Self {
        let (client, origin) = (Client::new(options.request.clone()), Instant::now());
        let (cache, line) =
            (options.cache_dir.clone().map(Cache::new), Line::open(options.clone(), origin, runtime));
        let mut remote = Self { client, options, origin, cache, line, recovery: None, logged_desync: None };
        remote.transmit();
        remote
    }

    /// Takes in what has arrived, plays `input`, and gives the scene to draw. Call it once a frame.
    /// There is no scene before the first snapshot, during a download or while there is no connection.
    pub fn frame(&mut self, input: &G::Input) -> Option<&Scene> {
        self.take_in(self.line.inbox.take());
        self.recover();
        let awaits_cache = self.cache.as_mut().is_some_and(|cache| cache.serve(&mut self.client));
        let drawn = !awaits_cache && self.client.frame(self.origin.elapsed(), input).is_some();
        if let Some(desync) = self.client.last_desync()
            && self.logged_desync.replace(desync.tick) != Some(desync.tick)
        {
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
    #[doc(hidden)]
    pub fn room(&self) -> Option<&str> {
        self.line.findings.room.get().map(String::as_str)
    }

    /// Whether a new connection is being sought, or has given no scene yet.
    pub fn is_reconnecting(&self) -> bool {
        self.recovery.is_some() || self.client.is_reconnecting()
    }

    /// Both fingerprints, if the connection has ended because the server's certificate changed.
    pub fn changed_certificate(&self) -> Option<&ChangedCertificate> {
        self.line.findings.changed.get()
    }

    fn take_in(&mut self, packets: impl IntoIterator<Item = (Duration, Packet)>) {
        for (arrived_at, packet) in packets {
            let packet = match packet {
                Packet::Lost(reason) if !self.options.reconnects => Packet::Close(reason),
                packet => packet,
            };
            if let Packet::Lost(reason) = &packet
                && let Some(recovery) = self.begin_recovery(reason)
            {
                recovery.is_lost = true;
            }
            self.client.handle(arrived_at, packet);
        }
    }

    /// `None` if the client cannot or may not return.
    fn begin_recovery(&mut self, reason: &str) -> Option<&mut Recovery> {
        let window = self.client.reconnect_window().filter(|_| self.options.reconnects)?;
        Some(self.recovery.get_or_insert_with(|| {
            tracing::info!(?reason, "reconnecting");
            Recovery::new(&self.line, window)
        }))
    }

    fn recover(&mut self) {
        if self.line.is_silent() {
            self.begin_recovery("the server is silent");
        }
        self.recovery.take_if(|_| self.client.reconnect_window().is_none());
        let Some(mut recovery) = self.recovery.take() else { return };
        match recovery.poll() {
            Progress::Answered(line, packets) => {
                self.line = line;
                self.client.handle(self.origin.elapsed(), Packet::Lost(String::new()));
                return self.take_in(packets);
            }
            Progress::Failed(reason) => {
                return self.client.handle(self.origin.elapsed(), Packet::Close(reason));
            }
            // The old connection works again. If an attempt has replaced it by now, the server will say so.
            _ if !recovery.is_lost && !self.line.is_silent() => return,
            Progress::Due => self.dial_again().into_iter().for_each(|attempt| recovery.begin(attempt)),
            Progress::Waiting => {}
        }
        self.recovery = Some(recovery);
    }

    /// The ticket and the password go to no other server than the one that was joined.
    fn dial_again(&self) -> Option<Line> {
        let (request, shown) = (self.client.request_to_return()?, self.line.findings.shown.get()?);
        let destination = Destination::Room(self.room()?.to_owned());
        let options = ConnectOptions { destination, trust: Trust::Only(*shown), ..self.options.clone() };
        let mut line = Line::open(options, self.origin, None);
        line.send(request);
        Some(line)
    }

    fn transmit(&mut self) {
        while let Some(packet) = self.client.poll_transmit() {
            // The server may know the client by either line.
            if let Some(attempt) = self.recovery.as_mut().and_then(|it| it.attempt.as_mut())
                && packet.is_last()
            {
                attempt.send(packet.clone());
            }
            self.line.send(packet);
        }
    }
}

impl<G: Game> fmt::Debug for Remote<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (address, status) = (&self.options.address, self.client.status());
        formatter
            .debug_struct("Remote")
            .field("address", address)
            .field("status", status)
            .finish_non_exhaustive()
    }
}

impl<G: Game> Drop for Remote<G> {
    fn drop(&mut self) {
        self.client.leave();
        self.transmit();
    }
}
