//! Bounded text.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{Reader, Value, Writer};
use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize};
use std::{fmt, ops};

/// Text of at most `N` bytes of UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Text<const N: usize>(ArrayString<N>);

impl<const N: usize> Text<N> {
    /// As many whole characters of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        Self(ArrayString::from(&text[..text.floor_char_boundary(N)]).unwrap_or_default())
    }

    /// All of `text`, or `None` if it does not fit.
    pub fn new(text: &str) -> Option<Self> {
        ArrayString::from(text).ok().map(Self)
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<const N: usize> ops::Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Text<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::truncated(&text))
    }
}

impl<const N: usize> Value for Text<N> {
    const WORDS: usize = 1 + N.div_ceil(4);

    fn describe(layout: &mut Layout, _: f64) {
        layout.label(&format!("text of {N}"));
        (0..Self::WORDS).for_each(|_| layout.word(WordKind::Exact));
    }

    fn shape(_: f64) -> Shape {
        Shape::Text { capacity: N }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, _: f64) {
        writer.word(self.len() as i32);
        for chunk in self.as_bytes().chunks(4) {
            let mut bytes = [0; 4];
            bytes[..chunk.len()].copy_from_slice(chunk);
            writer.word(i32::from_le_bytes(bytes));
        }
        writer.skip(N.div_ceil(4) - self.len().div_ceil(4));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, _: f64) -> Self {
        let length = reader.length(N);
        let mut bytes = [0; N];
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&reader.word().to_le_bytes()[..chunk.len()]);
        }
        let valid = bytes[..length].utf8_chunks().next();
        Self::truncated(valid.map_or("", |chunk| chunk.valid()))
    }
}
