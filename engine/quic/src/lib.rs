//! Serves and joins games of [`cinderkeep_engine`] over QUIC.
//!
//! The engine takes packets and the time, and this crate supplies both. A [`Listener`] runs an
//! engine server behind a UDP socket and proves who it is with an [`Identity`].
//! A [`Remote`] runs an engine client, and accepts the server that its [`Trust`] allows.
//! With [`Listener::enable_web`] browsers can join too, through `cinderkeep-web`. A larger server has
//! [`rooms`], an [`admin`] channel and a [`directory`].
//!
//! ```no_run
//! # use cinderkeep_engine::{Game, JoinRequest, Server};
//! use cinderkeep_quic::{ConnectOptions, DEFAULT_PORT, Identity, Listener, Remote, Trust};
//!
//! # fn play<G: Game>(server: Server<G>, input: G::Input) -> Result<(), Box<dyn std::error::Error>> {
//! let identity = Identity::ephemeral()?;
//! let hosted = Listener::bind_everywhere(DEFAULT_PORT, &identity)?.spawn(server)?;
//!
//! let trust = Trust::Only(identity.fingerprint());
//! let mut remote = Remote::<G>::connect(ConnectOptions::new("localhost", JoinRequest::new("Ada"), trust));
//! if let Some(scene) = remote.frame(&input) {
//!     // Draw the scene.
//! }
//! # Ok(())
//! # }
//! ```

#![cfg(not(target_family = "wasm"))]
#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

pub mod address;
pub mod admin;
mod client;
mod clock;
mod dial;
pub mod directory;
mod fingerprint;
#[cfg(test)]
mod loopback;
mod network;
mod random;
mod requests;
pub mod rooms;
mod server;
mod service;
mod trust;
mod web;
mod wire;

pub use address::DEFAULT_PORT;
pub use cinderkeep_session::Limits;
pub use client::{ConnectOptions, Remote};
pub use fingerprint::{Fingerprint, FingerprintError};
#[doc(hidden)]
pub use network::PolledTransport;
pub use server::{Hosted, ListenError, Listener, parse_listen_address};
pub use trust::{ChangedCertificate, Identity, Trust};
pub use web::{TlsFiles, WebOptions};
