//! Replays in the data folder.

use super::launch::replays_folder;
use crate::app::ReplaySink;
use crate::platform::background::DeferredDrop;
use crate::settings::Settings;
use cinderkeep_engine::{Scene, replay::Frame};
use cinderkeep_host::RecordingSettings;
use cinderkeep_native::recording::{Recorder, RecordingMonitor};
use cinderkeep_sim::Cinderkeep;
use std::path::PathBuf;

/// `None` unless the player wants replays. `data_dir` is the flag's.
pub fn settings(settings: &Settings, data_dir: Option<PathBuf>) -> Option<RecordingSettings> {
    let dir = replays_folder(data_dir).ok().filter(|_| settings.record)?;
    Some(RecordingSettings::capped(dir, settings.record_max_mb))
}

/// For a match on another machine. `monitor` tells of a disk that fails.
pub fn open(settings: &RecordingSettings, monitor: &RecordingMonitor) -> Option<Box<dyn ReplaySink>> {
    let recorder =
        Recorder::watched(settings, monitor, "main").inspect_err(|error| tracing::warn!("{error}")).ok()?;
    Some(Box::new(DeferredDrop::from(recorder)))
}

impl ReplaySink for DeferredDrop<Recorder> {
    fn push(&mut self, game: &Cinderkeep, scene: &Scene, frame: Frame) {
        self.on_tick(game, scene.world(), scene.rate(), frame);
    }
}
