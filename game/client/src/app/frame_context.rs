use crate::{input::Intent, ui::hud::Hints};
use cinderkeep_engine::Vec2;
use std::time::Duration;

/// Local matches and animations advance by at most this much a frame, for example while the window is dragged.
const LONGEST_STEP: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct FrameContext {
    /// Has no buttons held while the menu or the chat is open.
    pub intent: Intent,
    pub window: Vec2,
    pub elapsed: Duration,
    pub menu_open: bool,
    pub net_graph: bool,
    pub shot_trace: bool,
    pub screen_shake: bool,
    pub kill_cam: bool,
    pub hints: Hints,
}

impl FrameContext {
    pub fn step(&self) -> Duration {
        self.elapsed.min(LONGEST_STEP)
    }
}
