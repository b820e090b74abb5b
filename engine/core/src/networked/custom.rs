//! Field types of a game's own.

use super::layout::Layout;
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};

/// Lets a type be a field, by converting it to and from one that can be. Use it for a type with private
/// invariants, or for a wrapper around another crate's.
///
/// The field's `precision` and `smooth` apply to the representation. After every tick, each peer converts the value
/// there and back, so that all compute with the same one.
///
/// ```
/// use cinderkeep_engine::{Networked, NetworkedAs};
/// use std::time::Duration;
///
/// struct Cooldown(Duration);
///
/// impl NetworkedAs for Cooldown {
///     type Repr = f32;
///
///     fn to_repr(&self) -> f32 {
///         self.0.as_secs_f32()
///     }
///
///     fn from_repr(seconds: f32) -> Self {
///         Self(Duration::try_from_secs_f32(seconds).unwrap_or_default())
///     }
/// }
///
/// #[derive(Networked)]
/// struct Spell {
///     #[net(precision = 0.01)]
///     cooldown: Cooldown,
/// }
/// ```
pub trait NetworkedAs: Sized + Send + Sync + 'static {
    /// Any type that can be a field, such as a number, a tuple or a derived struct.
    type Repr: Value;

    /// The value to send.
    fn to_repr(&self) -> Self::Repr;

    /// `repr` may come from the network, so any must give a valid value, and none may panic.
    fn from_repr(repr: Self::Repr) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: NetworkedAs> Value for T {
    const WORDS: usize = T::Repr::WORDS;
    const PRECISION: PrecisionRule = T::Repr::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        T::Repr::describe(layout, precision);
    }

    fn shape(precision: f64) -> Shape {
        T::Repr::shape(precision)
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        self.to_repr().write(writer, precision);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        T::from_repr(T::Repr::read(reader, precision))
    }
}
