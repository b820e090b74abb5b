//! The TCP side of serving browsers: the bundle over HTTP or HTTPS, and WebSocket.
//!
//! It has a thread of its own, so that no tick waits for a TLS handshake or a file. WebTransport shares the UDP socket,
//! and is in [`crate::network`].

mod accept;
mod bundle;
mod https_certificate;
mod options;
mod peer;
mod routes;
mod server;
mod slots;
#[cfg(test)]
mod tests;
mod websocket;
mod webtransport_certificates;

pub use options::{TlsFiles, WebOptions};
pub(crate) use {options::SiteOptions, server::WebServer};
