//! What both ends share: QUIC's settings, and how the engine's packets travel over a connection.

mod channel;
pub(crate) mod framing;
pub(crate) mod greeting;
mod purpose;
pub(crate) mod settings;

pub(crate) use channel::{Receiver, Sender, close, describe, last_packet, open};
pub(crate) use purpose::Purpose;

/// For [`Server::issue_tickets`](cinderkeep_engine::Server::issue_tickets).
pub(crate) fn ticket_secret() -> [u8; 32] {
    let secret = ring::rand::generate(&ring::rand::SystemRandom::new());
    secret.expect("the system has randomness, or no identity could have been used").expose()
}

#[cfg(test)]
mod tests;
