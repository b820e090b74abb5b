//! The asking end: connects, runs one exchange, and closes.

use crate::dial::{Dialled, dial};
use crate::trust::Trust;
use crate::wire::{self, Purpose};
use cinderkeep_engine::diagnostics::printable;
use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use std::{thread, time::Duration};

/// How long the asking end stays for its close to go out. If that is lost, the server times out.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(20);

/// Why a server gave no answer. Its texts are printable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// It was not found, did not answer in time, or is not the server that was expected.
    #[error("{0}")]
    Unreachable(String),
    /// It would not answer, for this reason.
    #[error("the server refused: {0}")]
    Refused(String),
    /// What it sent is not an answer.
    #[error("the server's answer makes no sense: {0}")]
    Malformed(String),
    /// The command could not be sent or carried out.
    #[error("{0}")]
    Failed(String),
}

/// Connects, runs `exchange` and closes, all within `limit`.
pub(super) fn ask<T: Send>(
    target: (&str, &Trust, Purpose),
    limit: Duration,
    exchange: impl AsyncFnOnce(&Dialled) -> Result<T, RequestError> + Send,
) -> Result<T, RequestError> {
    // On a thread of its own, since the caller's may have a runtime, and runtimes do not nest.
    thread::scope(|scope| {
        let asking = thread::Builder::new().spawn_scoped(scope, || ask_here(target, limit, exchange));
        let asking =
            asking.map_err(|it| RequestError::Unreachable(format!("cannot start the network: {it}")))?;
        asking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn ask_here<T>(
    (address, trust, purpose): (&str, &Trust, Purpose),
    limit: Duration,
    exchange: impl AsyncFnOnce(&Dialled) -> Result<T, RequestError>,
) -> Result<T, RequestError> {
    let unreachable = |cause: String| RequestError::Unreachable(printable(&cause));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| unreachable(format!("cannot start the network: {error}")))?;
    let answer = runtime.block_on(async {
        let deadline = tokio::time::Instant::now() + limit;
        let dialled = dial(purpose, address, trust, None).await.map_err(|it| unreachable(it.to_string()))?;
        let late = || unreachable(format!("the server did not answer in {} s", limit.as_secs()));
        let answer = tokio::time::timeout_at(deadline, exchange(&dialled)).await;
        dialled.close("", CLOSE_TIMEOUT).await;
        answer.unwrap_or_else(|_| Err(late()))
    });
    // A name lookup cannot be cancelled, and must not hold up the caller.
    runtime.shutdown_background();
    answer
}

pub(super) async fn open_stream(connection: &Connection) -> Result<(SendStream, RecvStream), RequestError> {
    connection.open_bi().await.map_err(|it| stream_error(connection, it))
}

/// Sends `request`, ends the stream, and reads the whole reply.
pub(super) async fn send_request(
    connection: &Connection,
    (mut send, mut receive): (SendStream, RecvStream),
    request: &[u8],
    max_reply_bytes: usize,
) -> Result<Vec<u8>, RequestError> {
    send.write_all(request).await.map_err(|it| stream_error(connection, it))?;
    send.finish().map_err(|it| stream_error(connection, it))?;
    receive.read_to_end(max_reply_bytes).await.map_err(|it| stream_error(connection, it))
}

/// Why a stream broke off.
pub(super) fn stream_error(connection: &Connection, error: impl ToString) -> RequestError {
    match connection.close_reason() {
        Some(close @ ConnectionError::ApplicationClosed(_)) => {
            RequestError::Refused(printable(&wire::describe(&close)))
        }
        Some(other) => RequestError::Unreachable(printable(&wire::describe(&other))),
        None => RequestError::Malformed(printable(&error.to_string())),
    }
}
