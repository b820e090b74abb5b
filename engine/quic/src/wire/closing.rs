//! The codes and words with which either end closes a connection.

use super::settings::IDLE_TIMEOUT;
use quinn::{Connection, ConnectionError, VarInt};

pub(crate) const FOR_GOOD: VarInt = VarInt::from_u32(0);
/// The server holds the client's place.
pub(crate) const MAY_RETURN: VarInt = VarInt::from_u32(1);

/// A peer that lets more than these wait is [not reading](NOT_READING).
pub(crate) const MAX_QUEUED_MESSAGES: usize = 256;
pub(crate) const NOT_READING: &str = "messages were not being read";
pub(crate) const STREAM_ENDED: &str = "the message stream was ended";

const MAX_REASON_BYTES: usize = 300;

pub(crate) fn close(connection: &Connection, reason: &str) {
    connection.close(FOR_GOOD, shortened(reason).as_bytes());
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

pub(crate) fn shortened(reason: &str) -> &str {
    &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)]
}
