//! One connection to a server: its greeting, its proof, and whether the server still answers.

use super::liveness::Liveness;
use crate::{ClientTransport, Destination, greeting};
use cinderkeep_engine::{Packet, internal::Prover};
use std::time::Duration;

pub(super) struct ServerConnection<T> {
    pub transport: T,
    pub opened_at: Duration,
    /// The room that has let the client in.
    pub room: Option<String>,
    pub liveness: Liveness,
    pub prover: Option<Prover>,
}

impl<T: ClientTransport> ServerConnection<T> {
    pub fn open(mut transport: T, destination: &Destination, prover: Option<Prover>, now: Duration) -> Self {
        transport.send(Packet::Message(greeting::encode(destination)));
        Self { transport, opened_at: now, room: None, liveness: Liveness::default(), prover }
    }

    /// The packets for the engine.
    pub fn receive(&mut self, now: Duration) -> Vec<(Duration, Packet)> {
        let mut arrivals = Vec::new();
        self.transport.receive(now, &mut arrivals);
        self.liveness.update(&mut self.transport, now);
        arrivals.retain(|(_, packet)| match (packet, &self.room) {
            (Packet::Message(message), None) => {
                if let (Some(challenge), Some(prove)) = (greeting::decode_challenge(message), &self.prover) {
                    let response = prove(&self.transport.server_identity(), challenge);
                    self.transport.send(Packet::Message(greeting::encode_response(&response)));
                    self.transport.flush();
                    return false;
                }
                self.room = greeting::decode_reply(message);
                self.room.is_none()
            }
            _ => true,
        });
        arrivals
    }
}
