//! Player keys, by which a server recognises a regular without an account.

use cinderkeep_engine::{JoinRequest, host::Proof};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{fmt, str::FromStr};

/// The one random secret that a client keeps. Servers' lists of keys depend on the derivation never changing.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayerSecret(#[serde(with = "hex")] pub [u8; 32]);

impl PlayerSecret {
    /// The same request, with a proof of this player's key for whichever server it goes to.
    pub fn prove_in(&self, request: JoinRequest) -> JoinRequest {
        let secret = self.clone();
        request.with_proof(move |server, challenge| secret.respond(server, challenge))
    }

    /// The public key, and then its signature.
    fn respond(&self, server: &[u8], challenge: &[u8; 32]) -> Vec<u8> {
        let seed = Sha256::new_with_prefix("cinderkeep player key").chain_update(self.0).chain_update(server);
        let key = SigningKey::from_bytes(&seed.finalize().into());
        [&key.verifying_key().to_bytes()[..], &key.sign(&signed_message(challenge)).to_bytes()].concat()
    }
}

fn signed_message(challenge: &[u8; 32]) -> Vec<u8> {
    [b"cinderkeep login", &challenge[..]].concat()
}

/// A player's name for one server: the first half of the SHA-256 of their public key there, as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerKey([u8; 16]);

impl PlayerKey {
    /// The key whose owner has answered the challenge, if the answer is right.
    pub fn verify(proof: &Proof) -> Option<Self> {
        let (public, signature) = proof.response.split_first_chunk()?;
        let (key, signature) =
            (VerifyingKey::from_bytes(public).ok()?, Signature::from_slice(signature).ok()?);
        key.verify_strict(&signed_message(&proof.challenge), &signature).ok()?;
        Sha256::digest(public).first_chunk().copied().map(Self)
    }
}

impl fmt::Display for PlayerKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&hex::encode(self.0))
    }
}

impl FromStr for PlayerKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = hex::FromHex::from_hex(text.trim());
        bytes
            .map(Self)
            .map_err(|_| "a player's key is 32 hexadecimal digits, as `admin status` shows it".into())
    }
}

impl TryFrom<String> for PlayerKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<PlayerKey> for String {
    fn from(key: PlayerKey) -> Self {
        key.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proof(secret: u8, server: &str, challenge: u8) -> Proof {
        let challenge = [challenge; 32];
        Proof { challenge, response: PlayerSecret([secret; 32]).respond(server.as_bytes(), &challenge) }
    }

    #[test]
    fn a_player_has_one_key_on_each_server_and_another_on_the_next() {
        let key = |secret, server, challenge| PlayerKey::verify(&proof(secret, server, challenge)).unwrap();
        assert_eq!(key(1, "a", 1), key(1, "a", 2));
        assert_ne!(key(1, "a", 1), key(1, "b", 1));
        assert_ne!(key(1, "a", 1), key(2, "a", 1));
        assert_eq!(
            key(1, "a", 1).to_string(),
            "d97b8bed2e493fadc494de41225fe1cd",
            "operators have stored such keys"
        );
    }

    #[test]
    fn a_response_that_is_copied_cut_or_changed_proves_nothing() {
        let Proof { challenge, response } = proof(1, "a", 1);
        assert_eq!(PlayerKey::verify(&Proof { challenge: [2; 32], response: response.clone() }), None);
        for at in 0..response.len() {
            let mut changed = response.clone();
            changed[at] ^= 1;
            for response in [changed, response[..at].to_vec()] {
                assert_eq!(PlayerKey::verify(&Proof { challenge, response }), None);
            }
        }
    }
}
