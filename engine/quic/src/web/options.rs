//! What a server is told before it serves browsers.

use std::{net::IpAddr, path::PathBuf, time::Duration};

/// How to serve browsers. Make it with [`Self::new`], and then set what should differ.
///
/// Loopback and private addresses may use plain HTTP. All others are sent on to HTTPS, on the same port.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WebOptions {
    /// The folder of static files, with an `index.html`.
    pub bundle: PathBuf,
    /// The certificate for HTTPS. Without one the server's [`Identity`](crate::Identity) is used, which browsers warn of.
    pub tls: Option<TlsFiles>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub proxies: Vec<IpAddr>,
    /// How long each of WebTransport's certificates is used. More than five days counts as five.
    #[doc(hidden)]
    pub rotation_period: Duration,
}

impl WebOptions {
    /// Options with no certificate and no proxy.
    pub fn new(bundle: impl Into<PathBuf>) -> Self {
        Self { bundle: bundle.into(), tls: None, proxies: Vec::new(), rotation_period: Duration::MAX }
    }
}

/// PEM files, which are read again when they change.
#[derive(Clone, Debug)]
pub struct TlsFiles {
    /// The certificate, and then any that sign it.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

/// [`WebOptions`], for a game or for a directory, which needs no bundle.
#[derive(Debug)]
pub(crate) struct SiteOptions {
    pub bundle: Option<PathBuf>,
    pub tls: Option<TlsFiles>,
    pub proxies: Vec<IpAddr>,
    pub rotation_period: Duration,
}
