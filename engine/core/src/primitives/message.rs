//! Serialises reliable messages and RPC payloads. This is the only use of bincode.

use crate::Packet;
use serde::{Serialize, de::DeserializeOwned};

/// bincode counts decoded widths, up to 8 bytes for one on the wire. Without a limit, a forged
/// length would abort the process.
const DECODE_LIMIT: usize = 8 * Packet::MAX_MESSAGE_BYTES;

/// `None` if the value is too large for a message, or its `Serialize` fails.
pub fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let bytes = bincode::serde::encode_to_vec(value, bincode::config::standard()).ok()?;
    (bytes.len() <= Packet::MAX_MESSAGE_BYTES).then_some(bytes)
}

/// Returns the size, or `None` if it does not fit.
pub(crate) fn encode_into(value: &impl Serialize, out: &mut impl std::io::Write) -> Option<usize> {
    bincode::serde::encode_into_std_write(value, out, bincode::config::standard()).ok()
}

/// The value that `bytes` begin with, and the rest.
pub fn decode_start<T: DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    if bytes.len() > Packet::MAX_MESSAGE_BYTES {
        return None;
    }
    let config = bincode::config::standard().with_limit::<DECODE_LIMIT>();
    let (value, used) = bincode::serde::decode_from_slice(bytes, config).ok()?;
    Some((value, &bytes[used..]))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    decode_start(bytes).and_then(|(value, rest)| rest.is_empty().then_some(value))
}
