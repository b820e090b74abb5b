//! Players' inputs: held state that may be repeated, and presses that happen exactly once.

pub mod controls;
pub mod presses;
pub mod tick_input;

use crate::hits::ShooterView;
use crate::{Networked, Tick};
use arrayvec::ArrayVec;

pub(crate) const MAX_INPUT_WORDS: usize = 32;

/// More inputs than are in flight, or buffered on the server, on a decent link.
pub(crate) const USUAL_FRAMES: usize = 16;

/// The words of a [`TickInput`](tick_input::TickInput).
pub(crate) type InputWords = ArrayVec<i32, { MAX_INPUT_WORDS + 1 }>;

/// One player's input for one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct InputFrame {
    pub tick: Tick,
    pub words: InputWords,
    pub shooter_view: ShooterView,
}

pub(crate) fn input_words(input: &impl Networked, scratch: &mut Vec<i32>) -> InputWords {
    scratch.clear();
    crate::networked::value::append_words(input, scratch);
    scratch.iter().copied().collect()
}
