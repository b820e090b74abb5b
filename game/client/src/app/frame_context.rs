//! What one frame is played and drawn with.

use crate::{hud::Hints, input::Intent};
use cinderkeep_engine::Vec2;
use std::time::Duration;

/// Local matches and animations skip what a frame takes beyond this, as when the window is dragged.
const LONGEST_STEP: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Frame {
    /// With nothing held while the menu or the chat is open.
    pub intent: Intent,
    pub window: Vec2,
    pub elapsed: Duration,
    pub menu_open: bool,
    pub net_graph: bool,
    pub shot_trace: bool,
    pub screen_shake: bool,
    pub hints: Hints,
}

impl Frame {
    pub fn step(&self) -> Duration {
        self.elapsed.min(LONGEST_STEP)
    }
}
