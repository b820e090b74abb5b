//! What surrounds a match of [`cinderkeep_engine`]: joining, limits, rooms, quick match and reconnection.
//!
//! Like the engine, it does no I/O, starts no thread and reads no clock. A *driver* gives it connections as
//! [`Transport`]s and the time as a `Duration` from any fixed origin. `cinderkeep-quic` is the driver for
//! real sockets, `cinderkeep-web` the one for a browser, and [`SessionSandbox`] the one for a simulated network in virtual time.
//!
//! On a server a connection has one owner at a time:
//!
//! 1. [`AccessControl::admit`] checks its address, and gives a [`ConnectionPermit`].
//! 2. A [`PendingJoin`] reads its greeting and its hello.
//! 3. The [`Router`] offers it to one room after another.
//! 4. The room that takes it exchanges its packets with the engine's server, whenever its [`RoomSupervisor`] is polled.
//!
//! On a client, a [`ClientSession`] joins, and replaces a lost connection.
//!
//! What these pages show keeps working in every later release. A game on `cinderkeep-quic` finds what it needs of
//! them in that crate's module `rooms`. The rest is for writing a driver or a transport.
#![warn(missing_docs)]

mod access;
mod client;
pub mod close_message;
pub mod framing;
#[doc(hidden)]
pub mod greeting;
mod sandbox;
mod server;
mod status;
mod transport;

pub use access::{
    AcceptDecision, AcceptFilter, AccessControl, ConnectionPermit, Limits, Refusal, RefusalKind,
    address_group, is_private,
};
pub use client::ClientSession;
pub use greeting::Destination;
#[doc(hidden)]
pub use sandbox::EmptyGame;
pub use sandbox::{SandboxNetwork, SandboxTransport, SessionSandbox};
pub use server::{Counters, Histogram, Match, Person, RoomCounters, RoomError, RoomRegistry, Rooms};
pub use server::{JoinProgress, JoiningClient, PendingJoin, RoomState, RoomSupervisor, Router, Task};
pub use server::{ROOM_TIMEOUT, SHUT_DOWN, check_room_name};
pub use status::{PoolStatus, RoomStatus, ServerStatus};
pub use transport::{
    ClientTransport, DEFAULT_PORT, IDLE_TIMEOUT, KEEP_ALIVE_DATAGRAM, MAX_UNREAD_DATAGRAMS, PeerAddress,
    Transport, TransportKind, TransportStats,
};
