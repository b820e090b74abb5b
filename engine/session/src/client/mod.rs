//! An engine client on a transport: it asks for a room, and reconnects.

mod connection;
mod liveness;
mod reconnection;

use crate::{ClientTransport, Destination};
use cinderkeep_engine::{Client, Game, JoinRequest, Packet, Scene, Tick};
use connection::ServerConnection;
use reconnection::{ReconnectProgress, Reconnection};
use std::time::Duration;

/// A [`Client`] and its connection. Dropping it tells the server that the player has left.
///
/// In each frame, call [`Self::receive`] and then [`Self::frame`].
/// When the connection is lost, or silent for 3 s, it connects to the same server again and takes its seat back.
pub struct ClientSession<G: Game, T: ClientTransport> {
    /// The engine's client, which outlasts each connection.
    pub client: Client<G>,
    /// Whether a lost connection is replaced. It is at first.
    pub reconnects: bool,
    connection: ServerConnection<T>,
    reconnection: Option<Reconnection<T>>,
    logged_desync: Option<Tick>,
}

impl<G: Game, T: ClientTransport> ClientSession<G, T> {
    /// Starts to join. `transport` may still be connecting.
    pub fn new(transport: T, destination: &Destination, request: JoinRequest, now: Duration) -> Self {
        let connection = ServerConnection::open(transport, destination, request.prover(), now);
        let mut session = Self {
            client: Client::new(request),
            reconnects: true,
            connection,
            reconnection: None,
            logged_desync: None,
        };
        session.transmit();
        session
    }

    /// The connection in use.
    pub fn transport(&self) -> &T {
        &self.connection.transport
    }

    /// The name of the room that has let this client in.
    pub fn room(&self) -> Option<&str> {
        self.connection.room.as_deref()
    }

    /// Whether a new connection is being sought, or has given no scene yet.
    pub fn is_reconnecting(&self) -> bool {
        self.reconnection.is_some() || self.client.is_reconnecting()
    }

    /// Gives the client what has arrived, and carries on with any reconnection.
    pub fn receive(&mut self, now: Duration) {
        let packets = self.connection.receive(now);
        self.handle(packets, now);
        if self.connection.liveness.is_silent {
            self.start_reconnection("the server is silent", now);
        }
        self.poll_reconnection(now);
    }

    /// Runs the client's [`frame`](Client::frame), and sends what it has queued.
    pub fn frame(&mut self, now: Duration, input: &G::Input) -> Option<&Scene> {
        let has_scene = self.client.frame(now, input).is_some();
        if let Some(desync) = self.client.last_desync()
            && self.logged_desync.replace(desync.tick) != Some(desync.tick)
        {
            tracing::warn!("diverged from the server, which repairs it: {desync}");
        }
        self.transmit();
        self.client.scene().filter(|_| has_scene)
    }

    /// Sends what the client has queued.
    pub fn transmit(&mut self) {
        while let Some(packet) = self.client.poll_transmit() {
            // The server may know the client by either connection.
            if let Some(attempt) = self.reconnection.as_mut().and_then(|it| it.attempt.as_mut())
                && packet.is_last()
            {
                attempt.transport.send(packet.clone());
                attempt.transport.flush();
            }
            self.connection.transport.send(packet);
        }
        self.connection.transport.flush();
    }

    fn handle(&mut self, packets: Vec<(Duration, Packet)>, now: Duration) {
        for (arrived_at, packet) in packets {
            let packet = match packet {
                Packet::Lost(reason) if !self.reconnects => Packet::Close(reason),
                packet => packet,
            };
            if let Packet::Lost(reason) = &packet
                && let Some(reconnection) = self.start_reconnection(reason, now)
            {
                reconnection.is_lost = true;
            }
            self.client.handle(arrived_at, packet);
        }
    }

    /// `None` if the client cannot or may not reconnect.
    fn start_reconnection(&mut self, reason: &str, now: Duration) -> Option<&mut Reconnection<T>> {
        let window = self.client.reconnect_window().filter(|_| self.reconnects)?;
        Some(self.reconnection.get_or_insert_with(|| {
            tracing::info!(reason, "reconnecting");
            Reconnection::new(&self.connection, window, now)
        }))
    }

    fn poll_reconnection(&mut self, now: Duration) {
        self.reconnection.take_if(|_| self.client.reconnect_window().is_none());
        let Some(mut reconnection) = self.reconnection.take() else { return };
        match reconnection.poll(now) {
            ReconnectProgress::Answered(connection, packets) => {
                self.connection = connection;
                // This resets the engine's client for the new connection.
                self.client.handle(now, Packet::Lost(String::new()));
                return self.handle(packets, now);
            }
            ReconnectProgress::Failed(reason) => return self.client.handle(now, Packet::Close(reason)),
            // The old connection works again. If an attempt has replaced it by now, the server will say so.
            _ if !reconnection.is_lost && !self.connection.liveness.is_silent => return,
            ReconnectProgress::AttemptDue => {
                if let Some(attempt) = self.connect_again(now) {
                    reconnection.start_attempt(attempt);
                }
            }
            ReconnectProgress::Waiting => {}
        }
        self.reconnection = Some(reconnection);
    }

    fn connect_again(&self, now: Duration) -> Option<ServerConnection<T>> {
        let (hello, room) = (self.client.request_to_return()?, Destination::Room(self.room()?.into()));
        let prover = self.connection.prover.clone();
        let mut attempt = ServerConnection::open(self.transport().reconnect()?, &room, prover, now);
        attempt.transport.send(hello);
        attempt.transport.flush();
        Some(attempt)
    }
}

impl<G: Game, T: ClientTransport> Drop for ClientSession<G, T> {
    fn drop(&mut self) {
        self.client.leave();
        self.transmit();
    }
}
