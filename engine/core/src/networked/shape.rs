//! A type's structure, with its fields' names. Replays store this, so its JSON is part of their format.

use super::layout::{Layout, WordKind};
use serde::{Deserialize, Serialize};

/// The structure of a value. Parts that are not in use are all zeros.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[doc(hidden)]
pub enum Shape {
    /// A count, flag, tick or id.
    Whole,
    /// A number of steps.
    Real { step: f64 },
    /// A signed fraction of a turn.
    Angle { bits: u8 },
    /// A length in bytes, then UTF-8, four bytes to a word from the low end.
    Text { capacity: usize },
    /// 0 or 1, then the value.
    Option(Box<Shape>),
    /// Every item.
    Array { length: usize, item: Box<Shape> },
    /// A length, then room for every item. A map is a list of `key` and `value`.
    List { capacity: usize, item: Box<Shape> },
    /// Every field.
    Struct(Vec<(String, Shape)>),
    /// A variant's index, then every variant's fields.
    Enum(Vec<(String, Shape)>),
}

impl Shape {
    pub fn of_fields(fields: Vec<(&str, Self)>) -> Self {
        Self::Struct(named(fields))
    }

    pub fn of_variants(variants: Vec<(&str, Self)>) -> Self {
        Self::Enum(named(variants))
    }

    /// For a value without named fields. Its words are named by their indices.
    pub(super) fn of_words(layout: &Layout, precision: f64) -> Self {
        let shape = |kind| match kind {
            WordKind::Real if precision > 0.0 => Self::Real { step: precision },
            WordKind::Angle { bits } => Self::Angle { bits: bits.clamp(1, 16) },
            _ => Self::Whole,
        };
        match &layout.words[..] {
            [only] => shape(only.kind),
            words => {
                Self::Struct((0..).zip(words).map(|(at, it)| (format!("{at}"), shape(it.kind))).collect())
            }
        }
    }

    /// How many words it takes. It saturates, since a shape may come from a file.
    pub(crate) fn words(&self) -> usize {
        let sum =
            |parts: &[(String, Self)]| parts.iter().map(|it| it.1.words()).fold(0, usize::saturating_add);
        match self {
            Self::Whole | Self::Real { .. } | Self::Angle { .. } => 1,
            Self::Text { capacity } => capacity.div_ceil(4) + 1,
            Self::Option(value) => value.words().saturating_add(1),
            Self::Array { length, item } => item.words().saturating_mul(*length),
            Self::List { capacity, item } => item.words().saturating_mul(*capacity).saturating_add(1),
            Self::Struct(fields) => sum(fields),
            Self::Enum(variants) => sum(variants).saturating_add(1),
        }
    }

    /// The number of bits at which each word wraps. Check [`Self::words`] first.
    pub(crate) fn widths(&self) -> Vec<u8> {
        let has_tag = matches!(self, Self::Option(_) | Self::List { .. } | Self::Enum(_));
        let mut widths = vec![32; has_tag.into()];
        match self {
            Self::Whole | Self::Real { .. } | Self::Text { .. } => widths.extend(vec![32; self.words()]),
            Self::Angle { bits } => widths.push((*bits).clamp(1, 16)),
            Self::Option(value) => widths.extend(value.widths()),
            // Its item's size was not checked.
            Self::Array { length: 0, .. } | Self::List { capacity: 0, .. } => {}
            Self::Array { length: count, item } | Self::List { capacity: count, item } => {
                widths.extend(item.widths().repeat(*count))
            }
            Self::Struct(parts) | Self::Enum(parts) => {
                widths.extend(parts.iter().flat_map(|it| it.1.widths()))
            }
        }
        widths
    }
}

fn named(parts: Vec<(&str, Shape)>) -> Vec<(String, Shape)> {
    parts.into_iter().map(|(name, shape)| (name.to_owned(), shape)).collect()
}
