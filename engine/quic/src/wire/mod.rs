//! What both ends share: QUIC's settings, and how the engine's packets travel over a connection.

mod channel;
mod framing;
pub(crate) mod settings;

pub(crate) use channel::{Receiver, Sender, close, describe, open};

#[cfg(test)]
mod tests;
