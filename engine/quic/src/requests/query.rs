//! The status query. The client opens a stream and ends it, and the server sends its status as
//! JSON, which other versions can read too.

use super::{RequestError, ask, broken, printable};
use crate::internal::ServerStatus;
use crate::server::{Connection, Denial};
use crate::wire::{Purpose, settings::HANDSHAKE_TIMEOUT};
use crate::{Fingerprint, Trust};
use serde_json::Value;
use std::{net::SocketAddr, sync::Arc, time::Duration};

const MAX_STATUS_BYTES: usize = 64 << 10;
const MAX_TEXT_CHARACTERS: usize = 100;

/// What a server says of itself. Nothing vouches for it, but its texts are printable and at most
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

/// Asks the server at `HOST[:PORT]` for its status. It takes no seat, and pins and stores nothing.
/// It blocks for at most 5 s.
///
/// # Errors
/// If the server cannot be reached, refuses, or sends something else.
pub fn query(address: &str) -> Result<QueryAnswer, RequestError> {
    ask((address, &Trust::Any, Purpose::Query), HANDSHAKE_TIMEOUT, async |dialled| {
        let connection = &dialled.connection;
        let (mut send, mut receive) = connection.open_bi().await.map_err(|it| broken(connection, it))?;
        send.finish().map_err(|it| broken(connection, it))?;
        let bytes = receive.read_to_end(MAX_STATUS_BYTES).await.map_err(|it| broken(connection, it))?;
        let status = decode(&bytes).map_err(|it| RequestError::Nonsense(tidy_text(&it.to_string())))?;
        let (ping, address) = (connection.min_rtt(), connection.remote_address());
        Ok(QueryAnswer { status, ping, address, fingerprint: dialled.shown })
    })
}

pub(crate) fn decode(bytes: &[u8]) -> serde_json::Result<ServerStatus> {
    serde_json::from_value(tidy(serde_json::from_slice(bytes)?))
}

/// Reaches every text, whatever fields the status gains. The parser has bounded the depth.
fn tidy(value: Value) -> Value {
    match value {
        Value::String(text) => tidy_text(&text).into(),
        Value::Array(items) => items.into_iter().map(tidy).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, it)| (tidy_text(&key), tidy(it))).collect(),
        other => other,
    }
}

fn tidy_text(text: &str) -> String {
    printable(text).chars().take(MAX_TEXT_CHARACTERS).collect()
}

/// The server's end.
pub(crate) async fn answer(
    connection: &Connection,
    status: impl Fn() -> Arc<ServerStatus>,
) -> Result<(), Denial> {
    connection.stream_opened().await?;
    connection.write(encode(status()), true);
    // Closing first would discard what is still on its way.
    connection.closed().await;
    Ok(())
}

fn encode(mut status: Arc<ServerStatus>) -> Vec<u8> {
    loop {
        let bytes = serde_json::to_vec(&*status).unwrap_or_default();
        if bytes.len() <= MAX_STATUS_BYTES || status.rooms.is_empty() {
            return bytes;
        }
        let rooms = &mut Arc::make_mut(&mut status).rooms;
        rooms.truncate(rooms.len() * MAX_STATUS_BYTES / bytes.len() * 9 / 10);
    }
}
