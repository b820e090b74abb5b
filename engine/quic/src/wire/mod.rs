//! What both ends share: QUIC's settings, and how the engine's packets travel over a connection.

mod channel;
mod framing;
mod purpose;
pub(crate) mod settings;

pub(crate) use channel::{Receiver, Sender, close, describe, open};
pub(crate) use purpose::Purpose;

#[cfg(test)]
mod tests;
