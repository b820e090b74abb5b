//! What a client is told before it connects.

use crate::Trust;
use cinderkeep_engine::{JoinRequest, LinkProfile};
use cinderkeep_session::Destination;
use std::path::PathBuf;

/// Where and how to join. Make it with [`Self::new`], and then set what should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConnectOptions {
    /// `HOST` or `HOST:PORT`. The host is a name, an IPv4 address or an IPv6 address, which needs
    /// brackets before a port. `0.0.0.0` and `[::]`, as a server that listens everywhere has, mean this machine.
    /// It may also be a directory's link, which pins the certificate itself.
    pub address: String,
    /// Which of the server's rooms.
    pub destination: Destination,
    /// The player's name and the password.
    pub request: JoinRequest,
    /// Which certificate to accept.
    pub trust: Trust,
    /// A bad link to simulate on top of the real one.
    pub link: Option<LinkProfile>,
    /// Seeds that link's loss and jitter.
    pub seed: u64,
    /// A folder to keep up to 256 MiB of servers' [attachments](cinderkeep_engine::Game::attachment) in, so that none is
    /// downloaded twice. It is made when needed, and one that cannot be used costs only a warning.
    pub cache_dir: Option<PathBuf>,
    /// Whether a lost connection is replaced, for as long as the server holds the seat.
    pub reconnects: bool,
}

impl ConnectOptions {
    /// Options that reconnect, with no simulated link and no cache.
    pub fn new(address: impl Into<String>, request: JoinRequest, trust: Trust) -> Self {
        Self {
            address: address.into(),
            destination: Destination::Any,
            request,
            trust,
            link: None,
            seed: 0,
            cache_dir: None,
            reconnects: true,
        }
    }
}
