//! Numbers, vectors, angles, ticks and ids as words.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{Networked, PrecisionRule, Reader, Value, Writer};
use crate::{Angle, NetId, PlayerId, Ref, Tick};
use glam::{IVec2, Vec2, Vec3};

/// A value that is one word of the given kind.
macro_rules! one_word {
    ($type:ty, $kind:ident, |$value:ident| $to_word:expr, |$word:ident| $from_word:expr) => {
        impl $crate::networked::value::Value for $type {
            const WORDS: usize = 1;

            fn describe(layout: &mut $crate::networked::layout::Layout, _: f64) {
                layout.label(stringify!($type));
                layout.word($crate::networked::layout::WordKind::$kind);
            }

            #[inline]
            fn write(&self, writer: &mut $crate::networked::value::Writer<'_>, _: f64) {
                let $value = *self;
                writer.word($to_word);
            }

            #[inline]
            fn read(reader: &mut $crate::networked::value::Reader<'_>, _: f64) -> Self {
                let $word = reader.word();
                $from_word
            }
        }
    };
}
pub(crate) use one_word;

macro_rules! small_integers {
    ($($type:ty),*) => {$(
        one_word!($type, Integer, |value| value.into(), |word| {
            word.clamp(<$type>::MIN.into(), <$type>::MAX.into()) as $type
        });
    )*};
}

small_integers!(u8, i8, u16, i16);
one_word!(i32, Integer, |value| value, |word| word);
one_word!(u32, Integer, |value| value as i32, |word| word as u32);
one_word!(bool, Exact, |value| value.into(), |word| word != 0);
one_word!(Tick, Exact, |tick| tick.0 as i32, |word| Tick(word as u32));
one_word!(PlayerId, Exact, |player| player.0 as i32, |word| PlayerId(word as u32));

/// A value that is encoded as another type.
macro_rules! encoded_as {
    ($type:ty $(where $generic:ident)?, $label:expr, $other:ty, |$value:ident| $to:expr, $from:expr) => {
        impl$(<$generic: Networked>)? Value for $type {
            const WORDS: usize = <$other>::WORDS;
            const PRECISION: PrecisionRule = <$other>::PRECISION;

            fn describe(layout: &mut Layout, precision: f64) {
                layout.label($label);
                <$other>::describe(layout, precision);
            }

            fn shape(precision: f64) -> Shape {
                <$other>::shape(precision)
            }

            #[inline]
            fn write(&self, writer: &mut Writer<'_>, precision: f64) {
                let $value = *self;
                <$other>::write(&$to, writer, precision);
            }

            #[inline]
            fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
                $from(<$other>::read(reader, precision))
            }
        }
    };
}

encoded_as!(Vec2, "Vec2", [f32; 2], |vector| vector.to_array(), Vec2::from_array);
encoded_as!(Vec3, "Vec3", [f32; 3], |vector| vector.to_array(), Vec3::from_array);
encoded_as!(IVec2, "IVec2", [i32; 2], |vector| vector.to_array(), IVec2::from_array);
encoded_as!(i64, "i64", u64, |value| value as u64, u64::cast_signed);
encoded_as!(Ref<T> where T, T::NAME, NetId, |reference| reference.id(), Ref::new);
encoded_as!(NetId, "NetId", u64, |id| id.bits(), |bits: u64| NetId {
    root: (bits >> 32) as u32,
    path: bits as u32
});

impl Value for u64 {
    const WORDS: usize = 2;

    fn describe(layout: &mut Layout, _: f64) {
        layout.word(WordKind::Exact);
        layout.word(WordKind::Exact);
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, _: f64) {
        writer.word((*self >> 32) as i32);
        writer.word(*self as i32);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, _: f64) -> Self {
        u64::from(reader.word() as u32) << 32 | u64::from(reader.word() as u32)
    }
}

/// Casting the result to an integer gives `value.round()`, without the library call that plain x86-64 needs.
#[inline]
fn nearest(value: f64) -> f64 {
    value + 0.5_f64.next_down().copysign(value)
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        /// A count of `precision` steps. NaN becomes 0, and values saturate at 2³¹ steps.
        impl Value for $type {
            const WORDS: usize = 1;
            const PRECISION: PrecisionRule = PrecisionRule::Required;

            fn describe(layout: &mut Layout, _: f64) {
                layout.label(stringify!($type));
                layout.word(WordKind::Real);
            }

            #[inline]
            fn write(&self, writer: &mut Writer<'_>, precision: f64) {
                writer.word(nearest(f64::from(*self) / precision) as i32);
            }

            #[inline]
            fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
                (reader.real() * precision) as $type
            }
        }
    )*};
}

floats!(f32, f64);

/// How many of an angle's 16 bits a precision in turns keeps.
#[inline]
fn angle_bits(precision: f64) -> u8 {
    // The nearest power of two, in a form that the compiler folds to a constant for each field.
    let exponent = ((precision * std::f64::consts::SQRT_2).to_bits() >> 52) as i32 - 1023;
    if precision > 0.0 { (-exponent).clamp(1, 16) as u8 } else { 16 }
}

impl Value for Angle {
    const WORDS: usize = 1;
    const PRECISION: PrecisionRule = PrecisionRule::Optional;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.word(WordKind::Angle { bits: angle_bits(precision) });
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        let bits = angle_bits(precision);
        let half_step = (1 << (16 - bits)) / 2;
        let steps = (i32::from(self.0) + half_step) >> (16 - bits);
        writer.word(WordKind::Angle { bits }.wrap(steps));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        let step = 1u32 << (16 - angle_bits(precision));
        Angle(nearest(reader.real() * f64::from(step)) as i64 as u16)
    }
}

impl Value for () {
    const WORDS: usize = 0;

    fn describe(_: &mut Layout, _: f64) {}

    fn write(&self, _: &mut Writer<'_>, _: f64) {}

    fn read(_: &mut Reader<'_>, _: f64) -> Self {}
}

/// The object type of a behaviour that is bound to none.
impl Networked for () {
    const NAME: &'static str = "()";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_round_to_the_nearest_step_with_halves_away_from_zero() {
        let halves = (0..40).flat_map(|bit| [-0.5, 0.5].map(|half| (1_u64 << bit) as f64 + half));
        let edges = halves.flat_map(|half| [half.next_down(), half, half.next_up()]);
        for value in edges.chain([0.0, f64::NAN, f64::INFINITY]).flat_map(|value| [value, -value]) {
            assert_eq!(nearest(value) as i64, value.round() as i64, "{value}");
        }
    }

    #[test]
    fn an_angle_keeps_the_bits_nearest_to_its_precision() {
        for steps in 1..100_000 {
            let expected = libm::log2(steps.into()).round().clamp(1.0, 16.0) as u8;
            assert_eq!(angle_bits(1.0 / f64::from(steps)), expected, "{steps} steps");
        }
    }
}
