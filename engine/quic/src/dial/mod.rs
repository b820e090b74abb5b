//! From a typed address or link to a connection with a trusted server.

mod error;
mod handshake;
mod link;
pub(crate) mod socket;
#[cfg(test)]
mod tests;

pub(crate) use error::DialError;
pub(crate) use handshake::Dialled;
pub(crate) use link::connect_to_host;

use crate::address::{JoinTarget, ServerAddress};
use crate::trust::KnownServers;
use crate::wire::{Purpose, settings::HANDSHAKE_TIMEOUT};
use crate::{ChangedCertificate, Fingerprint, Trust};
use cinderkeep_directory::FoundHost;
use cinderkeep_files::FileError;
use handshake::{AttemptError, handshake};
use std::net::SocketAddr;
use std::{io, path::Path, time::Duration};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

/// A name's addresses are tried this far apart, as in Happy Eyeballs.
const STAGGER: Duration = Duration::from_millis(250);

/// `previous` is where the same link led before.
pub(crate) async fn dial(
    purpose: Purpose,
    typed: &str,
    trust: &Trust,
    previous: Option<FoundHost>,
) -> Result<Dialled, DialError> {
    match typed.parse().map_err(|error| DialError::Address(typed.into(), error))? {
        JoinTarget::Address(server) => dial_address(purpose, server, trust).await,
        JoinTarget::Link(link) => link::dial(purpose, &link, trust, previous).await,
    }
}

async fn dial_address(purpose: Purpose, server: ServerAddress, trust: &Trust) -> Result<Dialled, DialError> {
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
            let socket = socket::toward(address).map_err(|error| AttemptError::Local(error.to_string()))?;
            handshake(socket, purpose, address, expected).await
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
