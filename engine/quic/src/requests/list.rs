//! A directory's list over QUIC, so that a desktop client needs no HTTP and no certificate authority. The client sends
//! the query of `servers.json` and ends its stream, and the directory sends that file.

use super::exchange::{RequestError, ask, open_stream, send_request};
use crate::address::DirectoryUrl;
use crate::network::Connection;
use crate::trust::Trust;
use crate::wire::{Purpose, handshake_failed, settings::HANDSHAKE_TIMEOUT};
use cinderkeep_directory::{ListPage, ListQuery};
use cinderkeep_session::{Refusal, RefusalKind};

/// Asks `directory` for the servers that match `query`. It blocks for at most 5 s. Nothing verifies the answer.
///
/// # Errors
/// If the directory cannot be reached, refuses, or sends something else.
pub fn list_servers(directory: &DirectoryUrl, query: &ListQuery) -> Result<ListPage, RequestError> {
    ask((&directory.server().to_string(), &Trust::Any, Purpose::List), HANDSHAKE_TIMEOUT, async |dialled| {
        let (connection, query) = (&dialled.connection, query.encode());
        let stream = open_stream(connection).await?;
        let json = send_request(connection, stream, query.as_bytes(), ListPage::MAX_JSON_BYTES).await?;
        ListPage::from_json(&json).map_err(RequestError::Malformed)
    })
}

/// The directory's end.
pub(crate) async fn read_query(connection: &Connection) -> Result<ListQuery, Refusal> {
    let query = connection.read_up_to(ListQuery::MAX_BYTES + 1).await.map_err(handshake_failed)?;
    ListQuery::parse(&String::from_utf8_lossy(&query))
        .map_err(|problem| RefusalKind::Handshake.because(problem))
}
