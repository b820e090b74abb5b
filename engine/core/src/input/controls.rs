//! The parts of an input that the engine understands.

use crate::networked::layout::{DecayingField, Layout, WordKind};
use crate::networked::scalars::one_word;

const HELD: i32 = 1;
const PRESSED: i32 = 2;

/// A button in a game's input.
///
/// A client latches each press, wherever in the input its button is. The rules see it at exactly one tick, in
/// order, late if need be, and with all the other values of its frame. When an input is missing, `held` is repeated and `pressed` never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    /// The button is down.
    pub held: bool,
    /// The button went down since the last frame or tick. A quick tap is pressed but never held.
    pub pressed: bool,
}

impl Button {
    /// The button one frame or tick later, for a source that only knows whether it is `down`.
    #[must_use]
    pub fn then(self, down: bool) -> Self {
        Self { held: down, pressed: down && !self.held }
    }

    /// Held, or tapped too quickly to be.
    pub fn is_active(self) -> bool {
        self.held || self.pressed
    }
}

one_word!(
    Button,
    Button,
    |button| (i32::from(button.held) * HELD) | (i32::from(button.pressed) * PRESSED),
    |word| Button { held: word & HELD != 0, pressed: word & PRESSED != 0 }
);

/// A stick or a pair of keys, from −1 to 1 whatever a client sends. It returns to 0 when a
/// player's inputs stop coming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis(i8);

impl Axis {
    const STEPS: i32 = 64;

    /// The position nearest to `value`.
    pub fn new(value: f32) -> Self {
        Self((value.clamp(-1.0, 1.0) * Self::STEPS as f32).round() as i8)
    }

    /// The position that two opposite keys give.
    pub fn from_keys(negative: bool, positive: bool) -> Self {
        Self::new(f32::from(positive) - f32::from(negative))
    }

    /// From −1 to 1.
    pub fn value(self) -> f32 {
        f32::from(self.0) / Self::STEPS as f32
    }
}

impl DecayingField for Axis {}

one_word!(Axis, Axis, |axis| axis.0.into(), |word| Axis(word.clamp(-Axis::STEPS, Axis::STEPS) as i8));

pub(crate) fn count_presses(layout: &Layout, words: &[i32]) -> u32 {
    let buttons = words.iter().zip(&layout.words).filter(|(_, info)| info.kind == WordKind::Button);
    buttons.map(|(word, _)| u32::from(word & PRESSED != 0)).sum()
}

/// Whether a button has been down since before this input.
pub(crate) fn has_held_button(layout: &Layout, words: &[i32]) -> bool {
    words.iter().zip(&layout.words).any(|(word, info)| info.kind == WordKind::Button && *word == HELD)
}

pub(crate) fn clear_presses(layout: &Layout, words: &mut [i32]) {
    let buttons = words.iter_mut().zip(&layout.words).filter(|(_, info)| info.kind == WordKind::Button);
    buttons.for_each(|(word, _)| *word &= HELD);
}

/// Releases every button and centres every axis.
pub(crate) fn release(layout: &Layout, words: &mut [i32]) {
    for (word, info) in words.iter_mut().zip(&layout.words) {
        if matches!(info.kind, WordKind::Button | WordKind::Axis) {
            *word = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::networked::value::from_words;

    #[test]
    fn an_axis_out_of_range_on_the_wire_is_clamped() {
        #[derive(crate::Networked)]
        struct Input {
            run: Axis,
        }
        let values = [127, i32::MAX, -65, i32::MIN].map(|word| from_words::<Input>(&[word]).run.value());
        assert_eq!(values, [1.0, 1.0, -1.0, -1.0]);
    }
}
