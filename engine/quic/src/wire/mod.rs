//! What both ends share: QUIC's settings, and how the engine's packets travel over a connection.

mod channel;
mod ending;
pub(crate) mod framing;
pub(crate) mod greeting;
mod purpose;
pub(crate) mod settings;

pub(crate) use channel::{Receiver, Sender, close, last_packet, open};
pub(crate) use ending::{
    FOR_GOOD, MAX_QUEUED_MESSAGES, MAY_RETURN, NOT_READING, STREAM_ENDED, describe, shortened,
};
pub(crate) use purpose::Purpose;

/// For [`Server::issue_tickets`](cinderkeep_engine::Server::issue_tickets).
pub(crate) fn ticket_secret() -> [u8; 32] {
    let secret = ring::rand::generate(&ring::rand::SystemRandom::new());
    secret.expect("the system has randomness, or no identity could have been used").expose()
}

/// Either end of a TLS session, which can derive secrets that only the two know.
pub(crate) trait SessionKeys {
    /// False before the handshake is done.
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool;
}

impl SessionKeys for quinn::Connection {
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool {
        self.export_keying_material(output, label, context).is_ok()
    }
}

/// With no deadline it never ends.
pub(crate) async fn sleep_until(deadline: Option<std::time::Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
