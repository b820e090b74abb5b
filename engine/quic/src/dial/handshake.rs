//! One attempt to connect, from one socket to one address.

use crate::wire::{self, Purpose, settings};
use crate::{Fingerprint, trust::PinVerifier};
use cinderkeep_directory::FoundHost;
use quinn::{AsyncUdpSocket, Connection, ConnectionError, Endpoint, TokioRuntime, TransportErrorCode};
use std::{net::SocketAddr, sync::Arc, time::Duration};

/// TLS's `no_application_protocol`.
const ALERT_OTHER_PROTOCOL: u8 = 120;

#[derive(Debug)]
pub(crate) struct Dialled {
    pub endpoint: Endpoint,
    pub connection: Connection,
    pub fingerprint: Fingerprint,
    /// Where a link has led.
    pub found: Option<FoundHost>,
}

impl Dialled {
    /// Waits at most `wait` for the close to go out.
    pub async fn close(&self, reason: &str, wait: Duration) {
        wire::close(&self.connection, reason);
        let _ = tokio::time::timeout(wait, self.endpoint.wait_idle()).await;
    }
}

#[derive(Debug)]
pub(super) enum AttemptError {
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

pub(super) async fn handshake(
    socket: Arc<dyn AsyncUdpSocket>,
    purpose: Purpose,
    address: SocketAddr,
    expected: Option<Fingerprint>,
) -> Result<Dialled, AttemptError> {
    let verifier = PinVerifier::new(expected);
    let start = || -> Result<_, Box<dyn std::error::Error>> {
        let endpoint = Endpoint::new_with_abstract_socket(
            settings::client_endpoint(),
            None,
            socket,
            Arc::new(TokioRuntime),
        )?;
        let connecting =
            endpoint.connect_with(verifier.quic_config(purpose)?, address, settings::SERVER_NAME)?;
        Ok((endpoint, connecting))
    };
    let (endpoint, connecting) = start().map_err(|error| AttemptError::Local(error.to_string()))?;
    match (connecting.await, verifier.shown(), expected) {
        (_, Some(shown), Some(expected)) if shown != expected => {
            Err(AttemptError::OtherCertificate { expected, shown })
        }
        (Ok(connection), Some(shown), _) => {
            Ok(Dialled { endpoint, connection, fingerprint: shown, found: None })
        }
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
