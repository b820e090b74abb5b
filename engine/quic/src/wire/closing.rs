//! The codes and reasons with which either end closes a connection.

use cinderkeep_session::{IDLE_TIMEOUT, Refusal, RefusalKind};
use quinn::{Connection, ConnectionError, VarInt};

pub(crate) const FINAL_CLOSE: VarInt = VarInt::from_u32(0);
/// The server holds the client's seat.
pub(crate) const MAY_RECONNECT: VarInt = VarInt::from_u32(1);

/// A peer that lets more than these wait is [not reading](NOT_READING).
pub(crate) const MAX_QUEUED_MESSAGES: usize = 256;
pub(crate) const NOT_READING: &str = "messages were not being read";
pub(crate) const STREAM_ENDED: &str = "the message stream was ended";
/// For a browser that closes without a close message, as when its tab is closed.
pub(crate) const SESSION_ENDED: &str = "the page was closed";

const MAX_REASON_BYTES: usize = 300;

pub(crate) fn close(connection: &Connection, reason: &str) {
    connection.close(FINAL_CLOSE, shortened(reason).as_bytes());
}

/// Why a connection ended, in a player's words. It may hold the peer's text, unescaped.
pub(crate) fn describe(error: &ConnectionError) -> String {
    match error {
        ConnectionError::ApplicationClosed(close) if close.reason.is_empty() => {
            "the connection was closed without a reason".into()
        }
        ConnectionError::ApplicationClosed(close) => {
            shortened(&String::from_utf8_lossy(&close.reason)).into()
        }
        ConnectionError::TimedOut => {
            format!("the connection was lost: nothing arrived for {} s", IDLE_TIMEOUT.as_secs())
        }
        other => shortened(&format!("the connection failed: {other}")).into(),
    }
}

pub(crate) fn handshake_failed(error: ConnectionError) -> Refusal {
    RefusalKind::Handshake.because(describe(&error))
}

pub(crate) fn shortened(reason: &str) -> &str {
    &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)]
}
