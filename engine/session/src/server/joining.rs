//! A client from its first message until a room takes it.

use super::connection::ClientConnection;
use crate::{ConnectionPermit, Destination, Refusal, RefusalKind, Transport, greeting};
use bytes::Bytes;
use cinderkeep_engine::{JoinRequest, Packet, host::Proof};
use std::time::Duration;

/// A connection whose greeting, hello and any proof have yet to arrive.
pub struct PendingJoin {
    connection: Box<ClientConnection>,
    destination: Option<Destination>,
    /// Kept while the client answers the challenge.
    hello: Option<Bytes>,
    challenge: [u8; 32],
    deadline: Duration,
}

/// What became of a [`PendingJoin`].
pub enum JoinProgress {
    /// Poll it again when something has arrived, and at its deadline.
    Waiting(PendingJoin),
    /// Give it to [`Router::join`](crate::Router::join).
    Ready(JoiningClient),
    /// It has left, or has been refused.
    Ended,
}

impl PendingJoin {
    /// The client is refused unless its hello has arrived by `deadline`. `challenge` must be random, secret and new.
    pub fn new(
        transport: impl Transport + Send + 'static,
        permit: ConnectionPermit,
        challenge: [u8; 32],
        deadline: Duration,
        now: Duration,
    ) -> Self {
        let connection = Box::new(ClientConnection::new(Box::new(transport), permit, now));
        Self { connection, destination: None, hello: None, challenge, deadline }
    }

    /// Reads what has arrived.
    pub fn poll(mut self, now: Duration) -> JoinProgress {
        let mut arrivals = Vec::new();
        self.connection.receive(now, &mut arrivals);
        let mut arrivals = arrivals.into_iter();
        while let Some((_, packet)) = arrivals.next() {
            match (packet, self.destination.take()) {
                (Packet::Message(message), None) => match greeting::decode(&message) {
                    Some(destination) => self.destination = Some(destination),
                    None => {
                        let reason = "the server could not understand the client's greeting";
                        return self.refuse(&RefusalKind::NotJoined.because(reason), now);
                    }
                },
                (Packet::Message(message), Some(destination)) => {
                    let hello = self.hello.clone().unwrap_or(message.clone());
                    let request = JoinRequest::in_hello(&hello).unwrap_or_default();
                    if request.wants_challenge() && self.hello.is_none() {
                        self.connection.send(Packet::Message(greeting::encode_challenge(&self.challenge)));
                        self.connection.flush();
                        (self.destination, self.hello) = (Some(destination), Some(hello));
                        continue;
                    }
                    let response = self.hello.and(greeting::decode_response(&message));
                    self.connection.unread.extend(arrivals);
                    return JoinProgress::Ready(JoiningClient {
                        connection: self.connection,
                        destination,
                        hello,
                        proof: response.map(|it| Proof { challenge: self.challenge, response: it.into() }),
                        is_spectator: request.wants_to_spectate(),
                        has_ticket: request.has_ticket(),
                    });
                }
                (Packet::Datagram(_), destination) => self.destination = destination,
                (Packet::Close(_) | Packet::Lost(_), _) => return JoinProgress::Ended,
            }
        }
        if now < self.deadline {
            JoinProgress::Waiting(self)
        } else {
            self.refuse(&Refusal::timed_out(), now)
        }
    }

    fn refuse(mut self, refusal: &Refusal, now: Duration) -> JoinProgress {
        self.connection.refuse(refusal, now);
        JoinProgress::Ended
    }
}

/// A client that has sent its hello, and has no room yet.
pub struct JoiningClient {
    pub(super) connection: Box<ClientConnection>,
    pub(super) destination: Destination,
    pub(super) hello: Bytes,
    pub(super) proof: Option<Proof>,
    pub(super) is_spectator: bool,
    /// Whether it says that it is reconnecting.
    pub(super) has_ticket: bool,
}

impl JoiningClient {
    pub(super) fn refuse(mut self, reason: &str, now: Duration) {
        self.connection.refuse(&RefusalKind::NotJoined.because(reason), now);
    }
}
