//! What both ends share of QUIC: its settings, its ALPN protocols, its statistics and the ways that it closes.

mod closing;
mod ip;
mod private_addresses;
mod purpose;
mod session_keys;
pub(crate) mod settings;
mod socket_errors;
mod stats;

pub(crate) use closing::{
    FINAL_CLOSE, MAX_QUEUED_MESSAGES, MAY_RECONNECT, NOT_READING, SESSION_ENDED, STREAM_ENDED,
};
pub(crate) use closing::{close, describe, handshake_failed, shortened};
pub(crate) use ip::{canonical, client_bind_ip, in_family_of, own_addresses};
pub(crate) use private_addresses::is_private_host;
pub(crate) use purpose::Purpose;
pub(crate) use session_keys::SessionKeys;
pub(crate) use socket_errors::is_about_one_peer;
pub(crate) use stats::transport_stats;
