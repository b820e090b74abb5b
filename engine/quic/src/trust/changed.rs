//! A server that shows another certificate than the one it is known by.

use super::KnownServers;
use crate::Fingerprint;
use std::io;

/// Why [`Trust::Remember`](crate::Trust::Remember) refused a server, and the way to accept it after all.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the certificate of {server} has changed, so this may be an impostor. If its operator confirms \
    the new one, delete its line in {}. Known: {known}, new: {shown}", file.path().display())]
pub struct ChangedCertificate {
    pub(crate) server: String,
    pub(crate) known: Fingerprint,
    pub(crate) shown: Fingerprint,
    pub(crate) file: KnownServers,
}

impl ChangedCertificate {
    /// The server's address, as `HOST:PORT`.
    pub fn server(&self) -> &str {
        &self.server
    }

    /// The certificate that the server was known by.
    pub fn known(&self) -> Fingerprint {
        self.known
    }

    /// The certificate that it showed now.
    pub fn shown(&self) -> Fingerprint {
        self.shown
    }

    /// Knows the server by [`shown`](Self::shown) from now on. Unlike forgetting the server, this
    /// lets no third certificate in on the next visit.
    ///
    /// # Errors
    /// If the file of known servers cannot be read or written. It is then left as it was.
    pub fn trust_anew(&self) -> io::Result<()> {
        Ok(self.file.replace(&self.server, self.shown)?)
    }
}
