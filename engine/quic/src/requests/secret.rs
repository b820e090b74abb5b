//! The admin secret, and how each end shows that it knows it without sending it.

use crate::wire::SessionKeys;
use ring::hmac;
use std::{fmt, ops::RangeInclusive, str::FromStr};

/// Whoever poses as a server that is not pinned gets a proof to try guesses against, at any speed.
const LENGTH: RangeInclusive<usize> = 16..=256;
const EXPORTER_LABEL: &[u8] = b"EXPORTER-cinderkeep-admin";

pub(super) const PROOF_BYTES: usize = 32;

/// What opens a server's admin channel: 16 to 256 bytes of text, which should be random.
#[derive(Clone)]
pub struct AdminSecret(hmac::Key);

/// Text that is not an [`AdminSecret`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an admin secret is 16 to 256 bytes long")]
#[non_exhaustive]
pub struct AdminSecretError;

/// The two ends' proofs differ, so that neither can be sent back as the other.
#[derive(Clone, Copy)]
pub(super) enum Prover {
    Client,
    Server,
}

impl AdminSecret {
    /// It holds for this connection alone. `None` before the handshake is done.
    pub(super) fn prove(&self, connection: &impl SessionKeys, prover: Prover) -> Option<hmac::Tag> {
        Some(hmac::sign(&self.0, &challenge(connection, prover)?))
    }

    /// Takes the same time whatever is wrong with the proof.
    pub(super) fn is_proved(&self, connection: &impl SessionKeys, prover: Prover, proof: &[u8]) -> bool {
        challenge(connection, prover).is_some_and(|it| hmac::verify(&self.0, &it, proof).is_ok())
    }
}

/// Known only to the two ends of this TLS session, and chosen by neither alone.
fn challenge(connection: &impl SessionKeys, prover: Prover) -> Option<[u8; 32]> {
    let context = match prover {
        Prover::Client => b"client",
        Prover::Server => b"server",
    };
    let mut challenge = [0; 32];
    connection.export(&mut challenge, EXPORTER_LABEL, context).then_some(challenge)
}

impl FromStr for AdminSecret {
    type Err = AdminSecretError;

    /// Space and line ends round the text are no part of the secret.
    fn from_str(text: &str) -> Result<Self, AdminSecretError> {
        let text = Some(text.trim()).filter(|it| LENGTH.contains(&it.len())).ok_or(AdminSecretError)?;
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, text.as_bytes())))
    }
}

impl fmt::Debug for AdminSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("AdminSecret(..)")
    }
}
