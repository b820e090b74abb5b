//! A quaternion as words.

use super::layout::Layout;
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};
use glam::{Quat, Vec4};

/// Its four components, normalised when read, which makes a blend of them a rotation too.
impl Value for Quat {
    const WORDS: usize = 4;
    const PRECISION: PrecisionRule = PrecisionRule::Required;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.label("Quat");
        layout.quaternions.push(layout.words.len());
        <[f32; 4]>::describe(layout, precision);
    }

    fn shape(precision: f64) -> Shape {
        <[f32; 4]>::shape(precision)
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        self.to_array().write(writer, precision);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        Self::from_vec4(Vec4::from_array(Value::read(reader, precision)).normalize_or(Vec4::W))
    }
}

impl Layout {
    /// `q` and `-q` are one rotation. This picks for each in `words` the one nearer to that in `reference`, so that a
    /// blend of the two turns the short way.
    pub(crate) fn align_quaternions(&self, words: &mut [i32], reference: &[i32]) {
        for &at in &self.quaternions {
            let (own, other) = (&mut words[at..at + 4], &reference[at..at + 4]);
            let dot: f64 = own.iter().zip(other).map(|(a, b)| f64::from(*a) * f64::from(*b)).sum();
            if dot < 0.0 {
                own.iter_mut().for_each(|word| *word = word.wrapping_neg());
            }
        }
    }
}
