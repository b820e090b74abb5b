//! How the derive reaches a field's type, so that an unsupported one gives one error instead of one for each use.
//!
//! An inherent item whose bounds do not hold gives way to a trait's item of the same name. So the derived code
//! compiles for any type, and only its call of [`require_value`] fails.

use super::layout::Layout;
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};
use std::marker::PhantomData;

/// Compiles only for a type that can be a field.
pub const fn require_value<T: Value>() {}

/// Has the items of [`Value`] for any `T`.
pub struct FieldProbe<T>(PhantomData<T>);

#[expect(missing_docs, reason = "each is `Value`'s")]
impl<T: Value> FieldProbe<T> {
    pub const WORDS: usize = T::WORDS;
    pub const PRECISION: PrecisionRule = T::PRECISION;

    pub fn describe(layout: &mut Layout, name: &str, precision: f64, smooth: bool, owner_only: bool) {
        layout.field(name, T::describe, precision, smooth, owner_only);
    }

    pub fn shape(precision: f64) -> Shape {
        T::shape(precision)
    }

    #[inline]
    pub fn write(value: &T, writer: &mut Writer<'_>, precision: f64) {
        value.write(writer, precision);
    }

    #[inline]
    pub fn read(reader: &mut Reader<'_>, precision: f64) -> T {
        T::read(reader, precision)
    }
}

/// The fallback, which no program that compiles can reach.
#[expect(missing_docs, reason = "each is `Value`'s")]
pub trait Unsupported<T> {
    const WORDS: usize = 0;
    const PRECISION: PrecisionRule = PrecisionRule::Optional;

    fn describe(_: &mut Layout, _: &str, _: f64, _: bool, _: bool) {}

    fn shape(_: f64) -> Shape {
        unreachable!()
    }

    fn write(_: &T, _: &mut Writer<'_>, _: f64) {}

    fn read(_: &mut Reader<'_>, _: f64) -> T {
        unreachable!()
    }
}

impl<T> Unsupported<T> for FieldProbe<T> {}
