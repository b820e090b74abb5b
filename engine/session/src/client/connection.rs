//! One connection to a server: its greeting, and whether the server still answers.

use super::liveness::Liveness;
use crate::{ClientTransport, Destination, greeting};
use cinderkeep_engine::Packet;
use std::time::Duration;

pub(super) struct ServerConnection<T> {
    pub transport: T,
    pub opened_at: Duration,
    /// The room that has let the client in.
    pub room: Option<String>,
    pub liveness: Liveness,
}

impl<T: ClientTransport> ServerConnection<T> {
    pub fn open(mut transport: T, destination: &Destination, now: Duration) -> Self {
        transport.send(Packet::Message(greeting::encode(destination)));
        Self { transport, opened_at: now, room: None, liveness: Liveness::default() }
    }

    /// The packets for the engine.
    pub fn receive(&mut self, now: Duration) -> Vec<(Duration, Packet)> {
        let mut arrivals = Vec::new();
        self.transport.receive(now, &mut arrivals);
        self.liveness.update(&mut self.transport, now);
        arrivals.retain(|(_, packet)| match (packet, &self.room) {
            (Packet::Message(message), None) => {
                self.room = greeting::decode_reply(message);
                self.room.is_none()
            }
            _ => true,
        });
        arrivals
    }
}
