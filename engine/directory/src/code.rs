//! The short code in an invitation.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// No vowels, so that a code spells no word, and nothing that looks like another character.
const ALPHABET: &[u8; 28] = b"23456789bcdfghjkmnpqrstvwxyz";
const LENGTH: usize = 12;
const GROUP: usize = 4;

/// Names a host at one directory, as `k7m2-9xqp-4tvw`. It is 57 bits of the hash of a [`HostIdentity`](crate::HostIdentity),
/// so it needs no storage, only that host can register it, and a client can check the directory's answer against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Code([u8; LENGTH]);

/// Text that is not a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a code is {LENGTH} digits and consonants, such as k7m2-9xqp-4tvw")]
pub struct CodeError;

impl Code {
    pub(crate) fn from_hash(mut hash: u128) -> Self {
        let base = ALPHABET.len() as u128;
        Self([(); LENGTH].map(|()| {
            let digit = hash % base;
            hash /= base;
            ALPHABET[digit as usize]
        }))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(GROUP).map(String::from_utf8_lossy).collect();
        formatter.write_str(&groups.join("-"))
    }
}

/// Takes either case, and any dashes or spaces.
impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, CodeError> {
        let characters = text.bytes().filter(|it| !b"- ".contains(it)).map(|it| it.to_ascii_lowercase());
        let code: [u8; LENGTH] = Vec::from_iter(characters.take(LENGTH + 1)).try_into().or(Err(CodeError))?;
        code.iter().all(|it| ALPHABET.contains(it)).then_some(Self(code)).ok_or(CodeError)
    }
}

impl TryFrom<String> for Code {
    type Error = CodeError;

    fn try_from(text: String) -> Result<Self, CodeError> {
        text.parse()
    }
}

impl From<Code> for String {
    fn from(code: Code) -> String {
        code.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_grouped_or_capitalised() {
        for text in ["k7m2-9xqp-4tvw", "K7M2 9XQP 4TVW", " k7m29xqp4tvw"] {
            assert_eq!(text.parse::<Code>().unwrap().to_string(), "k7m2-9xqp-4tvw");
        }
    }

    #[test]
    fn a_host_name_or_a_code_of_the_wrong_length_is_no_code() {
        for text in ["", "game-test-2345", "k7m2-9xqp-4tv", "k7m2-9xqp-4tvww", "k7m2-9xqp-4té"] {
            assert_eq!(text.parse::<Code>(), Err(CodeError), "{text}");
        }
    }
}
