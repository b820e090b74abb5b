//! Options, arrays and tuples as words.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};

impl<T: Value> Value for Option<T> {
    const WORDS: usize = 1 + T::WORDS;
    const PRECISION: PrecisionRule = T::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.word(WordKind::Exact);
        <[T; 1]>::describe(layout, precision);
    }

    fn shape(precision: f64) -> Shape {
        Shape::Option(Box::new(T::shape(precision)))
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        writer.word(self.is_some().into());
        match self {
            Some(value) => value.write(writer, precision),
            None => writer.skip(T::WORDS),
        }
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        let present = reader.word() != 0;
        let value = T::read(reader, precision);
        present.then_some(value)
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const WORDS: usize = N * T::WORDS;
    const PRECISION: PrecisionRule = T::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.container(|layout| (0..N).for_each(|_| T::describe(layout, precision)));
    }

    fn shape(precision: f64) -> Shape {
        Shape::Array { length: N, item: Box::new(T::shape(precision)) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        self.iter().for_each(|item| item.write(writer, precision));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        std::array::from_fn(|_| T::read(reader, precision))
    }
}

/// Like a struct whose fields are numbered, and share the tuple's precision.
macro_rules! tuple {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Value),*> Value for ($($part,)*) {
            const WORDS: usize = 0 $(+ $part::WORDS)*;
            const PRECISION: PrecisionRule = PrecisionRule::Unused $(.or($part::PRECISION))*;

            fn describe(layout: &mut Layout, precision: f64) {
                $(layout.field(stringify!($index), $part::describe, precision, false, false);)*
            }

            fn shape(precision: f64) -> Shape {
                Shape::of_fields(vec![$((stringify!($index), $part::shape(precision))),*])
            }

            #[inline]
            fn write(&self, writer: &mut Writer<'_>, precision: f64) {
                $(self.$index.write(writer, precision);)*
            }

            #[inline]
            fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
                ($($part::read(reader, precision),)*)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
