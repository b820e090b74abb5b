//! What ends a server, or keeps it from starting.

use std::{io, net::SocketAddr};

/// Why a server cannot listen, or has stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListenError {
    /// The text is not what [`parse_listen_address`](crate::parse_listen_address) reads.
    #[error("{cause}; write IP or IP:PORT, such as 0.0.0.0:7777 or [::1]:7777")]
    #[non_exhaustive]
    NotAnAddress {
        /// What is wrong with it.
        cause: String,
    },
    /// Another socket has the port.
    #[error("cannot listen on {address}: the port is in use; stop the other server or choose another port")]
    #[non_exhaustive]
    PortInUse {
        /// What was asked for.
        address: SocketAddr,
    },
    /// The system refused the address.
    #[error("cannot listen on {address}: {cause}")]
    #[non_exhaustive]
    Bind {
        /// What was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// Browsers cannot be served as the [`WebOptions`](crate::WebOptions) say.
    #[error("cannot serve browsers: {cause}")]
    #[non_exhaustive]
    Web {
        /// What is wrong.
        cause: String,
    },
    /// The system refused a thread or a socket's set-up.
    #[error("cannot start the network: {cause}")]
    #[non_exhaustive]
    Start {
        /// What the system said.
        cause: io::Error,
    },
    /// The socket could no longer be read.
    #[error("the server's socket failed: {cause}")]
    #[non_exhaustive]
    SocketFailed {
        /// What the system said.
        cause: io::Error,
    },
    /// The game's rules panicked. The clients have been told.
    #[error("the match failed")]
    #[non_exhaustive]
    MatchFailed,
}

impl ListenError {
    pub(crate) fn start(cause: io::Error) -> Self {
        Self::Start { cause }
    }
}
