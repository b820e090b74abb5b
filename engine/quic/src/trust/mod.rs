//! Who a server is, and whether a client trusts it.

mod changed;
mod identity;
mod known_servers;
mod verifier;

pub use changed::ChangedCertificate;
pub use identity::Identity;
pub(crate) use identity::{quic_tls, server_tls};
pub(crate) use known_servers::KnownServers;
pub(crate) use verifier::PinVerifier;

use crate::Fingerprint;

/// Which certificate a client accepts. It sends nothing, so no password, to any other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Trust {
    /// The one that the address showed first, as noted in `known-servers.toml` in this folder.
    Remember(std::path::PathBuf),
    /// The one with this fingerprint.
    Only(Fingerprint),
    /// Whichever is shown. Traffic is still encrypted, but anyone on the path can pose as the server.
    Any,
}

/// Named outright, so that no other crate's choice of rustls features can change it.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with only a C compiler")]
pub(crate) fn provider() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
