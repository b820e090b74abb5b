//! The way back to a seat after a lost connection.

use super::{Client, ClientStatus};
use crate::wire::handshake::{Build, Hello};
use crate::wire::message;
use crate::wire::ticket::Ticket;
use crate::{Game, JoinRequest, Packet};
use std::time::Duration;

impl<G: Game> Client<G> {
    /// Whether the connection was [lost](Packet::Lost) and the client has no scene from another yet.
    /// Until a server answers, [`Self::scene`] and [`Self::game`] stay as they were.
    pub fn is_reconnecting(&self) -> bool {
        self.status == ClientStatus::Connecting && (self.is_cut_off || self.stats().reconnects > 0)
    }

    /// How long the server holds this client's place once it has lost the connection. `None` if it would not.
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
    pub(super) fn hello(&self, ticket: Option<Ticket>) -> Option<Packet> {
        let request = JoinRequest { ticket, ..self.request.clone().spectating(self.is_spectating()) };
        let hello: Hello = (Build::of::<G>(&self.schema), request);
        message::encode(&hello).map(|hello| Packet::Message(hello.into()))
    }

    pub(super) fn note_lost(&mut self, reason: &str) {
        self.is_cut_off = true;
        self.fetcher.abandon();
        match self.ticket {
            Some(_) => self.status = ClientStatus::Connecting,
            None => self.note_closed(reason),
        }
    }
}
