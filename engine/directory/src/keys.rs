//! X25519 keys, with which a host proves its code and a page hides its password from the directory.
//!
//! Both uses are NaCl's `crypto_box`. A host's TLS key would not do, since a page has no TLS of its own to check it with.

use crate::Code;
use crypto_box::aead::Aead;
use crypto_box::{Nonce, SalsaBox};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Which of its messages a page [seals](seal), counted from 0. It is the hello, which holds the password.
pub const SEALED_MESSAGE: usize = 1;

pub(crate) type PublicKey = [u8; 32];

/// A host's or a directory's key.
#[derive(Clone, Debug)]
pub struct SecretKey(crypto_box::SecretKey);

/// What a code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostIdentity {
    pub key: PublicKey,
    /// The SHA-256 of the host's certificate.
    pub fingerprint: [u8; 32],
}

impl HostIdentity {
    /// Links that people have saved depend on this never changing.
    pub fn code(&self) -> Code {
        Code::from_hash(u128::from_be_bytes(hash(&[b"cinderkeep code", &self.key, &self.fingerprint])))
    }
}

impl SecretKey {
    /// The same `secret` and `context` always give the same key, and different contexts give unrelated keys.
    pub fn derive(secret: &[u8; 32], context: &str) -> Self {
        Self(hash::<32>(&[b"cinderkeep key", secret, context.as_bytes()]).into())
    }

    pub fn public(&self) -> PublicKey {
        self.0.public_key().to_bytes()
    }

    pub fn identity(&self, fingerprint: [u8; 32]) -> HostIdentity {
        HostIdentity { key: self.public(), fingerprint }
    }

    /// The message that [`seal`] made for this key.
    pub fn unseal(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        let (sender, boxed) = sealed.split_first_chunk()?;
        self.decrypt(sender, Default::default(), boxed)
    }

    /// No `nonce` may be used for two different messages between the same keys.
    pub(crate) fn encrypt(&self, peer: &PublicKey, nonce: [u8; 24], message: &[u8]) -> Vec<u8> {
        let boxed = SalsaBox::new(&(*peer).into(), &self.0).encrypt(&Nonce::from(nonce), message);
        boxed.expect("only associated data is refused")
    }

    pub(crate) fn decrypt(&self, peer: &PublicKey, nonce: [u8; 24], boxed: &[u8]) -> Option<Vec<u8>> {
        SalsaBox::new(&(*peer).into(), &self.0).decrypt(&Nonce::from(nonce), boxed).ok()
    }
}

/// Encrypts `message` so that only the owner of `recipient` can read it. `random` must be new and secret.
pub fn seal(message: &[u8], recipient: &PublicKey, random: &[u8; 32]) -> Vec<u8> {
    let ephemeral = SecretKey::derive(random, "");
    [&ephemeral.public()[..], &ephemeral.encrypt(recipient, Default::default(), message)].concat()
}

/// The first `N` bytes of the SHA-256 of `parts`.
pub(crate) fn hash<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let digest = parts.iter().fold(Sha256::new(), Digest::chain_update).finalize();
    std::array::from_fn(|index| digest[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sealed_message_opens_only_whole_and_only_for_its_recipient() {
        let [host, other] = ["a", "b"].map(|context| SecretKey::derive(&[1; 32], context));
        let sealed = seal(b"sesame", &host.public(), &[2; 32]);
        assert_eq!(host.unseal(&sealed).unwrap(), b"sesame");
        assert!(!sealed.windows(6).any(|it| it == b"sesame"));
        assert_eq!(other.unseal(&sealed), None);
        assert!((0..sealed.len()).all(|length| host.unseal(&sealed[..length]).is_none()));
    }

    #[test]
    fn the_code_of_a_key_stays_what_saved_links_hold() {
        let key = SecretKey::derive(&[1; 32], "keep.example:7778 0");
        assert_eq!(key.identity([2; 32]).code().to_string(), "wmk7-dsm3-dqw5");
    }
}
