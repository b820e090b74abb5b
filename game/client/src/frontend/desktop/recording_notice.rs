//! Tells the player when the recording of their match stops, and when it resumes.

use cinderkeep_native::recording::RecordingMonitor;

#[derive(Default)]
pub struct RecordingNotice {
    monitor: RecordingMonitor,
    was_stopped: bool,
}

impl RecordingNotice {
    pub fn new(monitor: RecordingMonitor) -> Self {
        Self { monitor, was_stopped: false }
    }

    /// Returns a message when the state changes. Call it only during the match, whose end would look like a resumption.
    pub fn poll(&mut self) -> Option<String> {
        let cause = self.monitor.stopped().into_values().next();
        let has_changed = std::mem::replace(&mut self.was_stopped, cause.is_some()) != self.was_stopped;
        has_changed.then(|| match cause {
            Some(cause) => format!("Recording has stopped: {cause}."),
            None => "Recording has resumed.".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_host::{MatchSettings, RecordingSettings};
    use cinderkeep_native::NativeServices;
    use cinderkeep_sim::Cinderkeep;
    use std::{fs, thread, time::Duration};

    #[test]
    fn the_player_is_told_once_that_recording_has_stopped_and_once_that_it_has_resumed() {
        let (folder, monitor) = (tempfile::tempdir().unwrap(), RecordingMonitor::default());
        let dir = folder.path().join("replays");
        let record = Some(RecordingSettings::capped(dir.clone(), 0));
        let settings = MatchSettings { bots: 1, record, ..MatchSettings::default() };
        let (mut server, mut notice) = (
            settings.start_with(&NativeServices { recordings: monitor.clone(), records: None }).unwrap(),
            RecordingNotice::new(monitor),
        );
        assert_eq!(notice.poll(), None);
        let mut play_a_match = || {
            server.load(Cinderkeep::on_built_in("keep").unwrap()).unwrap();
            (0..90).for_each(|_| server.advance(server.deadline()));
            let mut tries = (0..6_000).inspect(|_| thread::sleep(Duration::from_millis(10)));
            (tries.find_map(|_| notice.poll()).unwrap(), notice.poll())
        };
        fs::remove_dir(&dir).and_then(|()| fs::write(&dir, "a file in the folder's place")).unwrap();
        assert!(matches!(play_a_match(), (told, None) if told.starts_with("Recording has stopped: ")));
        fs::remove_file(&dir).unwrap();
        assert_eq!(play_a_match(), ("Recording has resumed.".into(), None));
    }
}
