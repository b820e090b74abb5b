//! The mapping between Rust values and 32-bit words, which the rest of the engine works on.

use super::layout::Layout;
use super::shape::Shape;
use std::marker::PhantomData;

/// The most words in an object or event, so that its worst encoding fits a datagram.
pub const MAX_WORDS: usize = 160;

/// A type that a networked struct can hold: a fixed number of 32-bit words.
///
/// `precision` is the field's `#[net(precision)]`, or 0.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a networked field",
    label = "not a networked type",
    note = "derive `Networked` for it, implement `NetworkedAs`, or use a bounded type: `Text`, `List` or `Map` for `String`, `Vec` or `HashMap`, and `u32` for `usize`"
)]
pub trait Value: Sized + Send + Sync + 'static {
    /// How many words `describe`, `write` and `read` each cover.
    const WORDS: usize;
    /// Whether a field of this type declares a precision.
    const PRECISION: PrecisionRule = PrecisionRule::Unused;

    /// Declares each word.
    fn describe(layout: &mut Layout, precision: f64);
    /// Writes each word.
    fn write(&self, writer: &mut Writer<'_>, precision: f64);
    /// Reads each word. They may come from the network, so any words must give some value.
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self;

    /// Names the words for replays. A hand-written `Value` names them by their indices.
    fn shape(precision: f64) -> Shape {
        let mut layout = Layout::default();
        Self::describe(&mut layout, precision);
        Shape::of_words(&layout, precision)
    }
}

/// A struct that can be an object, an event or an input. Derive it.
pub trait Networked: Value {
    /// The type's name in the schema and in reports.
    const NAME: &'static str;
}

/// Whether a field must, may or cannot declare `precision`.
#[derive(Clone, Copy, Debug)]
pub enum PrecisionRule {
    /// It must not.
    Unused,
    /// It has a default.
    Optional,
    /// It holds floats.
    Required,
}

impl PrecisionRule {
    /// The stricter of the two.
    pub(super) const fn or(self, other: Self) -> Self {
        if self as u8 >= other as u8 { self } else { other }
    }
}

/// Collects a value's words.
pub struct Writer<'a>(&'a mut Vec<i32>);

impl Writer<'_> {
    /// Appends one word.
    #[inline]
    pub fn word(&mut self, word: i32) {
        self.0.push(word);
    }

    /// Appends `count` zeros, for parts that are not in use.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0);
    }
}

/// Hands out a value's words.
pub struct Reader<'a> {
    words: &'a [i32],
    /// What interpolation adds to each word. Empty for a state at a whole tick.
    fractions: &'a [f32],
    at: usize,
}

impl Reader<'_> {
    /// The next word.
    #[inline]
    pub fn word(&mut self) -> i32 {
        self.at += 1;
        self.words.get(self.at - 1).copied().unwrap_or(0)
    }

    /// The next word, with the fraction that interpolation left on it.
    #[inline]
    pub fn real(&mut self) -> f64 {
        let fraction = self.fractions.get(self.at).copied().unwrap_or(0.0);
        f64::from(self.word()) + f64::from(fraction)
    }

    /// The next word, as the length of a container.
    #[inline]
    pub(super) fn length(&mut self, capacity: usize) -> usize {
        (self.word().max(0) as usize).min(capacity)
    }

    /// Skips `count` words.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.at += count;
    }
}

pub(crate) fn layout_of<T: Networked>() -> Layout {
    Layout::new(T::NAME, T::WORDS, T::describe)
}

pub(crate) fn append_words<T: Networked>(value: &T, words: &mut Vec<i32>) {
    value.write(&mut Writer(words), 0.0);
}

pub(crate) fn from_words<T: Networked>(words: &[i32]) -> T {
    from_blended_words(words, &[])
}

pub(crate) fn from_blended_words<T: Networked>(words: &[i32], fractions: &[f32]) -> T {
    T::read(&mut Reader { words, fractions, at: 0 }, 0.0)
}

/// Names the field of type `V` in `T`. The derive makes one for each, such as `Hero::HEALTH`.
pub struct Field<T, V> {
    offset: usize,
    precision: f64,
    types: PhantomData<fn(T) -> V>,
}

impl<T, V> Clone for Field<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, V> Copy for Field<T, V> {}

impl<T, V> Field<T, V> {
    #[doc(hidden)]
    pub const fn at_offset(offset: usize, precision: f64) -> Self {
        Self { offset, precision, types: PhantomData }
    }
}

impl<T, V: Value> Field<T, V> {
    pub(crate) fn offset_and_precision(&self) -> (usize, f64) {
        (self.offset, self.precision)
    }

    pub(crate) fn differs(&self, first: &[i32], second: &[i32]) -> bool {
        let range = self.offset..self.offset + V::WORDS;
        first.get(range.clone()) != second.get(range)
    }

    pub(crate) fn read(&self, words: &[i32]) -> V {
        V::read(&mut Reader { words, fractions: &[], at: self.offset }, self.precision)
    }
}
