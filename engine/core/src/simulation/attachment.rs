//! The bulky part of a game value, such as a map that clients do not have.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;

/// The largest [attachment](crate::Game::attachment): 16 MiB.
pub const MAX_ATTACHMENT_BYTES: usize = 16 << 20;

/// Identifies an [attachment](crate::Game::attachment) by its SHA-256 and size.
///
/// It displays as the hash's 64 lower-case hexadecimal digits, whatever a server sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AttachmentId {
    hash: [u8; 32],
    size: u64,
}

impl AttachmentId {
    /// The id of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: Sha256::digest(bytes).into(), size: bytes.len() as u64 }
    }

    /// Its length in bytes. A [`Client`](crate::Client) hands out none above [`MAX_ATTACHMENT_BYTES`].
    pub fn size(&self) -> usize {
        usize::try_from(self.size).unwrap_or(usize::MAX)
    }
}

impl fmt::Display for AttachmentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hash.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

/// Bytes that are known to match their id.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub id: AttachmentId,
    pub bytes: Bytes,
}

impl Attachment {
    pub fn new(bytes: Bytes) -> Self {
        Self { id: AttachmentId::of(&bytes), bytes }
    }
}

/// How much of an [attachment](crate::Game::attachment) has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Download {
    /// Bytes so far.
    pub received: u64,
    /// Bytes in all.
    pub total: u64,
}

impl Download {
    /// From 0 to 1.
    pub fn fraction(self) -> f32 {
        self.received as f32 / self.total.max(1) as f32
    }
}
