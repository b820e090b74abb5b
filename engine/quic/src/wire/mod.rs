//! What both ends share: QUIC's settings, the framing of messages, the greeting and the words for a close.

mod ending;
pub(crate) mod framing;
pub(crate) mod greeting;
mod purpose;
mod session_keys;
pub(crate) mod settings;
mod stray_errors;

pub(crate) use ending::{
    FOR_GOOD, MAX_QUEUED_MESSAGES, MAY_RETURN, NOT_READING, STREAM_ENDED, close, describe, shortened,
};
pub(crate) use purpose::Purpose;
pub(crate) use session_keys::SessionKeys;
pub(crate) use stray_errors::is_about_one_peer;

/// With no deadline it never ends.
pub(crate) async fn sleep_until(deadline: Option<std::time::Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
