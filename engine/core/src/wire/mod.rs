//! The wire format: bit-packed datagrams, and serde messages on a reliable stream.

pub mod acks;
pub mod control;
pub mod delta;
pub mod full_state;
pub mod handshake;
pub mod inputs;
pub mod item;
pub mod mask;
pub mod segment;
pub mod snapshot;
pub mod spectating;
pub mod ticket;
pub mod turn;

/// Raise it with any change to the bits or messages that peers exchange.
pub(crate) const PROTOCOL_VERSION: u32 = 7;

/// A sender backs off when its datagrams' queueing delay is longer than this.
pub(crate) const CONGESTED_SECONDS: f64 = 0.02;

/// Whether a queueing delay vanished all at once. Congestion that the sender caused drains gradually,
/// so this was a brief stall or a route change, and backing off for it was a mistake.
pub(crate) fn was_false_alarm(queueing_before: f64, queueing: f64) -> bool {
    queueing_before > 2.0 * CONGESTED_SECONDS && queueing < CONGESTED_SECONDS / 4.0
}
