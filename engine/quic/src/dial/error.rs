//! Why no connection was made, in a player's words.

use crate::address::{AddressError, ServerAddress};
use crate::wire::settings::HANDSHAKE_TIMEOUT;
use crate::{ChangedCertificate, Fingerprint};
use cinderkeep_directory::RendezvousError;
use cinderkeep_files::FileError;
use std::io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DialError {
    #[error("{0:?} is not a server's address: {1}")]
    Address(String, AddressError),
    #[error("cannot find {0}: {1}")]
    Resolve(ServerAddress, io::Error),
    #[error("no answer from {0} in {seconds} s: the address may be wrong, the server may not be running, \
        its router may not forward the UDP port, or a firewall may block it{hint}",
        seconds = HANDSHAKE_TIMEOUT.as_secs(), hint = .0.port_hint())]
    NoAnswer(ServerAddress),
    #[error("cannot connect to {0}: {1}{hint}", hint = .0.port_hint())]
    Failed(ServerAddress, String),
    #[error(transparent)]
    Changed(Box<ChangedCertificate>),
    #[error("{server} is not the expected server: its certificate is {shown}, not {expected}")]
    Unexpected { server: ServerAddress, expected: Fingerprint, shown: Fingerprint },
    #[error("the directory at {0} {1}")]
    Directory(ServerAddress, RendezvousError),
    #[error("the host does not answer: it may have just stopped, or lost its connection")]
    HostSilent,
    #[error("cannot connect to the host: {0}")]
    HostFailed(String),
    #[error(
        "this is not the host that made the link, and may be an impostor: its certificate is {shown}, not {expected}"
    )]
    Impostor { expected: Fingerprint, shown: Fingerprint },
    #[error(transparent)]
    File(#[from] FileError),
}
