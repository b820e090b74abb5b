//! The status query. The client opens a stream and ends it, and the server sends its status as
//! JSON, which other versions can read too.

use super::exchange::{RequestError, ask, open_stream, send_request};
use crate::network::Connection;
use crate::wire::{Purpose, handshake_failed, settings::HANDSHAKE_TIMEOUT};
use crate::{Fingerprint, Trust};
use cinderkeep_session::{Refusal, ServerStatus};
use std::{net::SocketAddr, sync::Arc, time::Duration};

/// What a server says of itself. Nothing verifies it, but its texts are printable and at most
/// 100 characters long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QueryAnswer {
    /// Its name, rooms and pools. A server with more rooms than fit in 64 KiB lists the first.
    pub status: ServerStatus,
    /// The shortest round trip of the exchange.
    pub ping: Duration,
    /// The address that answered.
    pub address: SocketAddr,
    /// The certificate that it showed.
    pub fingerprint: Fingerprint,
}

/// Asks the server at `HOST[:PORT]` or a link for its status. It takes no seat, and pins and stores nothing.
/// It blocks for at most 5 s, or 20 s for a link.
///
/// # Errors
/// If the server cannot be reached, refuses, or sends something else.
pub fn query(address: &str) -> Result<QueryAnswer, RequestError> {
    ask((address, &Trust::Any, Purpose::Query), HANDSHAKE_TIMEOUT, async |dialled| {
        let connection = &dialled.connection;
        let stream = open_stream(connection).await?;
        let bytes = send_request(connection, stream, &[], ServerStatus::MAX_JSON_BYTES).await?;
        let status = ServerStatus::from_json(&bytes).map_err(RequestError::Malformed)?;
        let (ping, address) = (connection.min_rtt(), connection.remote_address());
        Ok(QueryAnswer { status, ping, address, fingerprint: dialled.fingerprint })
    })
}

/// The server's end.
pub(crate) async fn answer(
    connection: &Connection,
    status: impl Fn() -> Arc<ServerStatus>,
) -> Result<(), Refusal> {
    connection.stream_opened().await.map_err(handshake_failed)?;
    connection.reply(status().to_json()).await;
    Ok(())
}
