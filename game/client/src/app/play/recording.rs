//! Records what this client is sent, in a match that it does not run itself.

use crate::settings::Settings;
use cinderkeep_engine::{Scene, replay::Frame};
use cinderkeep_sim::Cinderkeep;

/// Where the platform puts replays. Dropping it finishes the last.
pub trait ReplaySink {
    fn push(&mut self, game: &Cinderkeep, scene: &Scene, frame: Frame);
}

/// Gives `None` if it cannot record.
pub type OpenReplaySink = Box<dyn Fn(&Settings) -> Option<Box<dyn ReplaySink>>>;

pub struct Recording {
    open: OpenReplaySink,
    is_on: bool,
    pub sink: Option<Box<dyn ReplaySink>>,
}

impl Recording {
    pub fn new(open: OpenReplaySink) -> Self {
        Self { open, is_on: false, sink: None }
    }

    /// Starts or stops at once when the player changes the setting.
    pub fn follow(&mut self, settings: &Settings) {
        if std::mem::replace(&mut self.is_on, settings.record) != settings.record {
            self.sink = settings.record.then(|| (self.open)(settings)).flatten();
        }
    }
}
