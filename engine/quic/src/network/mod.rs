//! The server's end of QUIC: quinn's state machines, driven by the rooms' ticks. The load test's client shares its parts.
//!
//! quinn's own runtime wakes a chain of tasks for every packet. Here a tick reads all that has arrived, and
//! sends its snapshots itself. A background task handles the rest: handshakes, requests, downloads and floods.
//!
//! Each connection has its own lock, under which its packets are decrypted, encrypted and sent. The one lock that all
//! share covers only the routing of packets. It may be taken while a connection's is held, and never before.

mod connection;
mod connection_state;
mod endpoint;
mod interceptor;
mod polled_transport;
mod read_pacing;
mod receiving;
mod shared;
mod socket;
mod udp;
mod webtransport;
mod webtransport_handshake;

pub(crate) use connection::Connection;
pub(crate) use connection_state::ConnectionState;
pub(crate) use interceptor::{Intercepted, Interceptor, relayed_client};
pub use polled_transport::PolledTransport;
pub(crate) use shared::Network;
pub(crate) use udp::Udp;
