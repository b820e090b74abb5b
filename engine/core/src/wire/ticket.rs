//! The reconnection ticket, with which a dropped client gets its seat back.

use crate::PlayerId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Valid for one player, on the server whose secret made it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub player: PlayerId,
    proof: [u8; 16],
}

impl Ticket {
    pub fn new(secret: &[u8; 32], player: PlayerId) -> Self {
        let digest = Sha256::new().chain_update(secret).chain_update(player.0.to_le_bytes()).finalize();
        Self { player, proof: std::array::from_fn(|at| digest[at]) }
    }

    pub fn is_made_by(&self, secret: &[u8; 32]) -> bool {
        is_same_secret(&self.proof, &Self::new(secret, self.player).proof)
    }
}

/// Compares digests in constant time, so that timing does not reveal how much of a guess was right.
pub(crate) fn is_same_secret(given: &[u8], expected: &[u8]) -> bool {
    Sha256::digest(given).ct_eq(&Sha256::digest(expected)).into()
}
