//! Reconnection after a lost connection.

use crate::client::{Client, ClientStatus};
use crate::primitives::message;
use crate::wire::handshake::{BuildId, Hello};
use crate::wire::ticket::Ticket;
use crate::{Game, JoinRequest, Packet};
use std::time::Duration;

impl<G: Game> Client<G> {
    /// Whether the connection was [lost](Packet::Lost) and the client has no scene from another yet.
    /// Until a server answers, [`Self::scene`] and [`Self::game`] stay as they were.
    pub fn is_reconnecting(&self) -> bool {
        self.status == ClientStatus::Connecting && (self.is_disconnected || self.stats().reconnects > 0)
    }

    /// How long the server holds this client's place after a lost connection. `None` if it does not.
    pub fn reconnect_window(&self) -> Option<Duration> {
        self.ticket.filter(|_| !self.is_closed()).map(|(_, window)| window)
    }

    /// The first message for a new connection that takes this one's place, whether or not the server has
    /// noticed anything. Hand the client a [`Packet::Lost`] before that connection's packets.
    ///
    /// A server that no longer holds the place treats it as a request to join: see
    /// [`ClientStats::places_lost`](crate::ClientStats::places_lost).
    pub fn request_to_return(&self) -> Option<Packet> {
        self.ticket.filter(|_| !self.is_closed()).and_then(|(ticket, _)| self.hello(Some(ticket)))
    }

    /// `None` if it is too long for a message.
    pub(in crate::client) fn hello(&self, ticket: Option<Ticket>) -> Option<Packet> {
        let request = JoinRequest { ticket, ..self.request.clone().spectating(self.is_spectating()) };
        let hello: Hello = (BuildId::of::<G>(&self.schema), request);
        message::encode(&hello).map(|hello| Packet::Message(hello.into()))
    }

    pub(in crate::client) fn note_lost(&mut self, reason: &str) {
        self.is_disconnected = true;
        self.downloader.abandon();
        match self.ticket {
            Some(_) => self.status = ClientStatus::Connecting,
            None => self.note_closed(reason),
        }
    }
}
