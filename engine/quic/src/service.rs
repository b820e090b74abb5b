//! What the accept loops and the web server need of whatever they serve: a game's rooms, or a directory.

use crate::network::Connection;
use cinderkeep_directory::{Code, ListQuery};
use cinderkeep_session::{AccessControl, ConnectionPermit, Refusal, Transport};
use serde_json::Value;
use std::net::IpAddr;
use std::time::Duration;

/// A client that wants to play, and has passed the checks on its address.
pub(crate) struct Admitted<T, R> {
    pub transport: T,
    /// Waits for `transport` to receive something.
    pub readable: R,
    pub permit: ConnectionPermit,
    /// When it must have sent its hello.
    pub deadline: Duration,
    /// The host that it has asked a directory for.
    pub code: Option<Code>,
}

/// It works from any thread. Every address given to it has been validated.
pub(crate) trait Service: Clone + Send + Sync + 'static {
    /// Whether every client must validate its address before its handshake. That costs a round trip, but QUIC would
    /// otherwise answer a forged address with three times what was sent.
    const VALIDATES_EVERY_ADDRESS: bool = false;

    fn access(&self) -> &AccessControl;

    /// Parts a URL's path into the code that it begins with, if this service has codes, and the rest.
    fn split_path(path: &str) -> (Option<Code>, &str) {
        (None, path)
    }

    /// The object to which the web server adds its own ports and certificates, for `server.json`.
    fn describe(&self, code: Option<Code>, ip: IpAddr)
    -> impl Future<Output = Result<Value, Refusal>> + Send;

    /// `servers.json`, whose links begin with `base`, or `None` if this service has no list.
    fn list(
        &self,
        _query: ListQuery,
        _base: String,
        _ip: IpAddr,
    ) -> impl Future<Output = Result<Option<String>, Refusal>> + Send {
        async { Ok(None) }
    }

    /// Answers a connection for a status query or for the list, whichever its TLS offers.
    fn answer(&self, connection: &Connection, ip: IpAddr)
    -> impl Future<Output = Result<(), Refusal>> + Send;

    /// It returns once the client no longer counts as a handshake.
    fn join<F: Future<Output = ()> + Send>(
        &self,
        client: Admitted<impl Transport + Send + 'static, impl Fn() -> F + Send + Sync + 'static>,
    ) -> impl Future<Output = ()> + Send;

    /// How long a client may take to send its hello, or over a TLS handshake or the head of an HTTP request.
    fn handshake_timeout(&self) -> Duration {
        Duration::from_secs(self.access().limits().handshake_seconds.into())
    }
}
