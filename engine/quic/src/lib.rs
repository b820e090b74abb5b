//! Serves and joins games of [`cinderkeep_engine`] over QUIC.
//!
//! The engine's core takes packets and the time; this crate supplies both. A [`Listener`] runs an
//! engine server, or many in [`Rooms`], behind a UDP socket and proves who it is with an [`Identity`].
//! A [`Remote`] runs an engine client, and believes the server as far as its [`Trust`] says.
//!
//! ```no_run
//! # use cinderkeep_engine::{Game, JoinRequest, Server};
//! use cinderkeep_quic::{ConnectOptions, Identity, Listener, Remote, Trust};
//!
//! # fn play<G: Game>(server: Server<G>, input: G::Input) -> Result<(), Box<dyn std::error::Error>> {
//! let identity = Identity::ephemeral()?;
//! let hosted = Listener::bind(None, &identity)?.spawn(server)?;
//!
//! let trust = Trust::Only(identity.fingerprint());
//! let mut remote = Remote::<G>::connect(ConnectOptions::new("localhost", JoinRequest::new("Ada"), trust));
//! if let Some(scene) = remote.frame(&input) {
//!     // Draw the scene.
//! }
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod client;
pub mod files;
#[doc(hidden)]
pub mod fuzzing;
#[cfg(test)]
mod loopback;
mod requests;
mod server;
mod trust;
mod wire;

pub use client::{ConnectOptions, Remote};
pub use files::FileError;
pub use requests::{AdminSecret, AdminSecretError, QueryAnswer, RequestError, administer, query};
pub use server::{Control, Counters, Histogram, Match, Person, RoomError, Rooms};
pub use server::{Gate, Limits, Refusal, address_group};
pub use server::{Hosted, ListenError, Listener, PoolStatus, RoomStatus, ServerStatus};
pub use trust::{ChangedCertificate, Fingerprint, FingerprintError, Identity, IdentityError, Trust};
pub use wire::greeting::Destination;

/// The UDP port of a server whose address names none.
pub const DEFAULT_PORT: u16 = 7777;

/// Reads an address for [`Listener::bind`] as people write it: `IP:PORT`, or `IP` for [`DEFAULT_PORT`].
///
/// # Errors
/// With the forms that it takes.
pub fn parse_listen_address(text: &str) -> Result<std::net::SocketAddr, &'static str> {
    text.parse()
        .or_else(|_| text.parse().map(|ip| std::net::SocketAddr::new(ip, DEFAULT_PORT)))
        .map_err(|_| "write IP or IP:PORT, such as 0.0.0.0:7777 or [::1]:7777")
}
