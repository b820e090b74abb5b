//! From a typed address to a connection with a trusted server.

pub(crate) mod socket;
#[cfg(test)]
mod tests;

use crate::address::{AddressError, ServerAddress};
use crate::trust::{KnownServers, PinVerifier};
use crate::wire::{self, Purpose, settings, settings::HANDSHAKE_TIMEOUT};
use crate::{ChangedCertificate, Fingerprint, Trust};
use cinderkeep_files::FileError;
use quinn::{Connection, ConnectionError, Endpoint, TokioRuntime, TransportErrorCode};
use std::net::SocketAddr;
use std::{io, path::Path, sync::Arc, time::Duration};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

/// A name's addresses are tried this far apart, as in Happy Eyeballs.
const STAGGER: Duration = Duration::from_millis(250);
/// TLS's `no_application_protocol`.
const ALERT_OTHER_PROTOCOL: u8 = 120;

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
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Debug)]
pub(crate) struct Dialled {
    pub endpoint: Endpoint,
    pub connection: Connection,
    pub fingerprint: Fingerprint,
}

#[derive(Debug)]
enum AttemptError {
    OtherCertificate {
        expected: Fingerprint,
        shown: Fingerprint,
    },
    /// The server answered, but the handshake did not end well.
    Handshake(String),
    /// This machine cannot send to the address.
    Local(String),
    NoAnswer,
}

pub(crate) async fn dial(purpose: Purpose, typed: &str, trust: &Trust) -> Result<Dialled, DialError> {
    let server: ServerAddress = typed.parse().map_err(|error| DialError::Address(typed.into(), error))?;
    let expected = match trust {
        Trust::Remember(dir) => with_known_servers(dir, &server, KnownServers::get).await?,
        Trust::Only(fingerprint) => Some(*fingerprint),
        Trust::Any => None,
    };
    let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
    let addresses = timeout_at(deadline, server.resolve())
        .await
        .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
        .map_err(|error| DialError::Resolve(server.clone(), error))?;
    let dialled = race(purpose, addresses, expected, deadline)
        .await
        .map_err(|it| explain(it, server.clone(), trust))?;

    if let (Trust::Remember(dir), None) = (trust, expected) {
        let shown = dialled.fingerprint;
        let expected = with_known_servers(dir, &server, move |known, key| known.remember(key, shown)).await?;
        if expected != shown {
            return Err(explain(AttemptError::OtherCertificate { expected, shown }, server, trust));
        }
    }
    Ok(dialled)
}

/// On another thread, since waiting for the disk or the file's lock must not keep the player from giving up.
async fn with_known_servers<T: Send + 'static>(
    dir: &Path,
    server: &ServerAddress,
    access: impl FnOnce(&KnownServers, &str) -> Result<T, FileError> + Send + 'static,
) -> Result<T, DialError> {
    let (known, key) = (KnownServers::in_folder(dir), server.to_string());
    let result = tokio::task::spawn_blocking(move || access(&known, &key)).await;
    Ok(result.map_err(|error| DialError::Failed(server.clone(), error.to_string()))??)
}

fn explain(failure: AttemptError, server: ServerAddress, trust: &Trust) -> DialError {
    match (failure, trust) {
        (AttemptError::OtherCertificate { expected, shown }, Trust::Remember(dir)) => {
            let (server, file) = (server.to_string(), KnownServers::in_folder(dir));
            DialError::Changed(Box::new(ChangedCertificate { server, known: expected, shown, file }))
        }
        (AttemptError::OtherCertificate { expected, shown }, _) => {
            DialError::Unexpected { server, expected, shown }
        }
        (AttemptError::Handshake(cause) | AttemptError::Local(cause), _) => DialError::Failed(server, cause),
        (AttemptError::NoAnswer, _) => DialError::NoAnswer(server),
    }
}

/// Takes the first address that connects. If none does, the error is the most informative one: a server's
/// refusal, then no answer, then an address family that this machine lacks.
async fn race(
    purpose: Purpose,
    addresses: Vec<SocketAddr>,
    expected: Option<Fingerprint>,
    deadline: Instant,
) -> Result<Dialled, AttemptError> {
    let mut attempts = JoinSet::new();
    for (address, place) in addresses.into_iter().zip(0..) {
        attempts.spawn(async move {
            tokio::time::sleep(STAGGER * place).await;
            attempt(purpose, address, expected).await
        });
    }
    let (mut answer, mut local) = (None, None);
    loop {
        match timeout_at(deadline, attempts.join_next()).await {
            Ok(Some(Ok(Ok(dialled)))) => return Ok(dialled),
            Ok(Some(Ok(Err(failure @ AttemptError::OtherCertificate { .. })))) => return Err(failure),
            Ok(Some(Ok(Err(failure @ AttemptError::Handshake(_))))) => answer = Some(failure),
            Ok(Some(Ok(Err(failure)))) => local = Some(failure),
            Ok(Some(Err(panic))) => local = Some(AttemptError::Local(panic.to_string())),
            Ok(None) => return Err(answer.or(local).unwrap_or(AttemptError::NoAnswer)),
            Err(_elapsed) => return Err(answer.unwrap_or(AttemptError::NoAnswer)),
        }
    }
}

async fn attempt(
    purpose: Purpose,
    address: SocketAddr,
    expected: Option<Fingerprint>,
) -> Result<Dialled, AttemptError> {
    let verifier = PinVerifier::new(expected);
    let start = || -> Result<_, Box<dyn std::error::Error>> {
        let socket = socket::toward(address)?;
        let endpoint = Endpoint::new_with_abstract_socket(
            settings::client_endpoint(),
            None,
            socket,
            Arc::new(TokioRuntime),
        )?;
        let mut config = quinn::ClientConfig::new(Arc::new(verifier.tls(purpose)?));
        config.transport_config(settings::client_transport());
        let connecting = endpoint.connect_with(config, address, settings::SERVER_NAME)?;
        Ok((endpoint, connecting))
    };
    let (endpoint, connecting) = start().map_err(|error| AttemptError::Local(error.to_string()))?;
    match (connecting.await, verifier.shown(), expected) {
        (_, Some(shown), Some(expected)) if shown != expected => {
            Err(AttemptError::OtherCertificate { expected, shown })
        }
        (Ok(connection), Some(shown), _) => Ok(Dialled { endpoint, connection, fingerprint: shown }),
        (Ok(_), None, _) => Err(AttemptError::Handshake("it showed no certificate".into())),
        (Err(error), ..) => Err(AttemptError::Handshake(describe_refusal(&error))),
    }
}

fn describe_refusal(error: &ConnectionError) -> String {
    let code = match error {
        ConnectionError::ConnectionClosed(close) => Some(close.error_code),
        _ => None,
    };
    if code == Some(TransportErrorCode::CONNECTION_REFUSED) {
        "the server is taking no more connections; try again later".into()
    } else if code == Some(TransportErrorCode::crypto(ALERT_OTHER_PROTOCOL)) {
        "it is another version of the game, or another program".into()
    } else {
        wire::describe(error)
    }
}
