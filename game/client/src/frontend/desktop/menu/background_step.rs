//! Runs a blocking step, such as opening a replay, in the background behind a panel that can cancel it.

use crate::platform::background::BackgroundTask;
use crate::ui::menu::form::MenuContext;
use crate::ui::menu::waiting;
use std::time::{Duration, Instant};

/// Most steps are done sooner, and their panel would only flicker.
const PANEL_DELAY: Duration = Duration::from_millis(200);

pub struct BackgroundStep<T> {
    what: &'static str,
    task: BackgroundTask<T>,
    started: Instant,
}

impl<T: Send + 'static> BackgroundStep<T> {
    pub fn start(what: &'static str, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self { what, task: BackgroundTask::spawn(work), started: Instant::now() }
    }

    /// Returns the result once there is one, or `Some(None)` if the player has cancelled.
    pub fn show(&self, gui: &mut MenuContext) -> Option<Option<T>> {
        if self.started.elapsed() < PANEL_DELAY {
            gui.keys.collect(gui.context);
        } else if waiting(gui, "One moment", self.what, None) {
            return Some(None);
        }
        self.task.poll().map(Some)
    }
}
