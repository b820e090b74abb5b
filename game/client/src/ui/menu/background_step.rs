//! A step between the menu and a match or a replay that waits for the disk or for a lock.

use super::form::Console;
use super::waiting;
use crate::background::Task;
use std::time::{Duration, Instant};

/// Most steps are done sooner, and their panel would only flicker.
const PANEL_DELAY: Duration = Duration::from_millis(200);

pub struct BackgroundStep<T> {
    what: &'static str,
    task: Task<T>,
    started: Instant,
}

impl<T: Send + 'static> BackgroundStep<T> {
    pub fn start(what: &'static str, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self { what, task: Task::spawn(work), started: Instant::now() }
    }

    /// The result once there is one, or `Some(None)` if the player has given up.
    pub fn show(&self, console: &mut Console) -> Option<Option<T>> {
        if self.started.elapsed() < PANEL_DELAY {
            console.keyboard.collect(console.context);
        } else if waiting(console, "One moment", self.what, None) {
            return Some(None);
        }
        self.task.poll().map(Some)
    }
}
