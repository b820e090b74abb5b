//! How long a player has gone without playing.

use crate::input::{InputFrame, InputWords};
use crate::networked::layout::{Layout, WordKind};

#[derive(Default)]
pub(in crate::server) struct Inactivity {
    /// Only time in play counts, so a change of maps neither adds to it nor resets it.
    pub seconds: u32,
    /// All the time connected since the last activity, whether or not it counts against the player.
    pub idle_seconds: u32,
    /// The seconds that the player was last told they have left.
    pub warning: Option<u32>,
    /// The buttons and axes of the last input.
    controls: InputWords,
}

impl Inactivity {
    /// Returns whether a button or an axis has moved. A key that is stuck does not count, and nor do an input's
    /// other fields, since an aim point moves with the camera.
    pub fn note_input(&mut self, frame: &InputFrame, layout: &Layout) -> bool {
        let is_control = |kind| matches!(kind, WordKind::Button | WordKind::Axis);
        let words = frame.words.iter().zip(&layout.words);
        let controls = words.filter(|(_, it)| is_control(it.kind)).map(|(word, _)| *word);
        if self.controls.is_empty() {
            self.controls.extend(controls);
            return false;
        }
        let changes =
            self.controls.iter_mut().zip(controls).map(|(last, word)| std::mem::replace(last, word) != word);
        changes.fold(false, |any, has_changed| any | has_changed)
    }

    /// Restarts the count, and returns whether that cancels a warning.
    pub fn reset(&mut self) -> bool {
        (self.seconds, self.idle_seconds) = (0, 0);
        self.warning.take().is_some()
    }
}
