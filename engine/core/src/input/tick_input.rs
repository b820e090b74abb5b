//! A game's input plus the engine's lateness word. Ticks and the wire both use this form.

use super::InputWords;
use crate::Networked;
use crate::networked::layout::Layout;
use crate::networked::value::{Reader, Value, Writer};

#[derive(Clone, Default)]
pub(crate) struct TickInput<I> {
    pub input: I,
    /// How many ticks ago its presses were due. With it, every peer identifies a press by the same tick.
    pub lateness: u32,
}

impl<I> From<I> for TickInput<I> {
    fn from(input: I) -> Self {
        Self { input, lateness: 0 }
    }
}

/// Overwrites the lateness in the words of a [`TickInput`].
pub(crate) fn set_lateness(words: &mut InputWords, ticks: u32) {
    if let Some(last) = words.last_mut() {
        *last = ticks as i32;
    }
}

// By hand, since the derive takes no generic types.
impl<I: Networked> Value for TickInput<I> {
    const WORDS: usize = I::WORDS + 1;

    fn describe(layout: &mut Layout, precision: f64) {
        I::describe(layout, precision);
        layout.field("(lateness)", u32::describe, 0.0, false, false);
    }

    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        self.input.write(writer, precision);
        writer.word(self.lateness as i32);
    }

    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        Self { input: I::read(reader, precision), lateness: reader.word() as u32 }
    }
}

impl<I: Networked> Networked for TickInput<I> {
    const NAME: &'static str = I::NAME;
}
