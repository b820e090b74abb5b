//! Values that are checked alike as a flag and as a key of the server's config file.

use cinderkeep_host::within;
use serde::{Deserialize, Deserializer, de::Error};
use std::{fmt, ops::RangeInclusive, str::FromStr};

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub struct InRange<const MIN: u32, const MAX: u32>(pub u32);

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for InRange<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        deserialize_within(input, MIN..=MAX).map(Self)
    }
}

impl<const MIN: u32, const MAX: u32> FromStr for InRange<MIN, MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        within(text.parse().ok(), &(MIN..=MAX)).map(Self)
    }
}

impl<const MIN: u32, const MAX: u32> fmt::Display for InRange<MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Deserializes a string with the parser of its flag.
pub fn deserialize_text<'de, D: Deserializer<'de>, T, E: fmt::Display>(
    input: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T, D::Error> {
    parse(&String::deserialize(input)?).map_err(D::Error::custom)
}

pub(super) fn from_str<'de, D: Deserializer<'de>, T: FromStr<Err: fmt::Display>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    deserialize_text(input, T::from_str).map(Some)
}

pub(super) fn deserialize_within<'de, D, T>(input: D, range: RangeInclusive<T>) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + PartialOrd + fmt::Display,
{
    within(T::deserialize(input).ok(), &range).map_err(D::Error::custom)
}
