//! The protocol of a *directory*: a server with a public address, through which players find hosts behind NAT.
//!
//! It does no I/O and reads no clock. Each of its three state machines takes UDP datagrams and the time, and sends
//! through a closure. `cinderkeep-quic` drives them on real sockets.
//!
//! | state machine | runs on | job |
//! | --- | --- | --- |
//! | [`Registration`] | A host, on its game socket | Keeps its [`Code`] registered, punches holes and unwraps relayed packets |
//! | [`Rendezvous`] | A client | Finds the best [`Path`] to the host with a code |
//! | [`Directory`] | The directory | Introduces clients to hosts, relays their packets and lists servers |
//!
//! This crate promises no Rust API: any release may change it.

mod code;
mod directory;
mod keys;
mod list;
mod listing;
mod path;
mod registration;
mod rendezvous;
#[cfg(test)]
mod tests;
mod wire;

pub use code::{Code, CodeError};
pub use directory::{Counters, Delivery, Directory, DirectoryLimits};
pub use keys::{HostIdentity, SEALED_MESSAGE, SecretKey, seal};
pub use list::{ListEntry, ListPage, ListQuery, ListedServer, SortOrder};
pub use listing::{HostDescription, Listing};
pub use path::Path;
pub use registration::{Registration, RegistrationState};
pub use rendezvous::{FoundHost, Progress, Rendezvous, RendezvousError};
pub use wire::{ClientKind, FourTuple, Refusal, RelayedClient, is_quic, to_ipv6};
