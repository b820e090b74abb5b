//! Gives a match map files, threads, a clock and recording to disk.

use crate::map_library;
use crate::recording::{Recorder, RecordingMonitor, ReplayFolder};
use cinderkeep_engine::{Server, host::Proof};
use cinderkeep_host::{HostError, MatchSettings, PlayerKey, RecordingSettings, ServerRecords, Services};
use cinderkeep_sim::{Cinderkeep, Map, MapError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{path::Path, thread};

/// The [`Services`] of a desktop or a server.
#[derive(Clone, Debug, Default)]
pub struct NativeServices {
    /// Tells which recordings have stopped. A match outside a room is listed as `main`.
    pub recordings: RecordingMonitor,
    pub records: Option<Arc<dyn ServerRecords>>,
}

/// [Starts](MatchSettings::start_with) a match that may read map files and record.
pub fn start_match(settings: &MatchSettings) -> Result<Server<Cinderkeep>, HostError> {
    settings.start_with(&NativeServices::default())
}

impl Services for NativeServices {
    fn load_map(&self, name_or_path: &Path) -> Result<Map, MapError> {
        map_library::read(name_or_path)
    }

    fn build_nav_graph(game: Cinderkeep) {
        // If no thread can start, the first bot to need the navigation graph builds it.
        let _ = thread::Builder::new().spawn(move || game.prepare_for_bots());
    }

    fn check_recording(&self, settings: &RecordingSettings) -> Result<(), HostError> {
        ReplayFolder::check_writable(&settings.dir).map_err(|cause| settings.error(cause))
    }

    fn record(
        &self,
        server: &mut Server<Cinderkeep>,
        settings: &RecordingSettings,
        room: Option<&str>,
    ) -> Result<(), HostError> {
        let recorder = Recorder::watched(settings, &self.recordings, room.unwrap_or("main"))?;
        // Solo play pauses too, but stays one replay.
        if room.is_some() {
            recorder.finish_when_asleep();
        }
        recorder.attach(server);
        Ok(())
    }

    fn now(&self) -> Duration {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        ORIGIN.elapsed()
    }

    fn verify(&self, proof: &Proof) -> Option<PlayerKey> {
        PlayerKey::verify(proof)
    }

    fn records(&self) -> Option<&dyn ServerRecords> {
        self.records.as_deref()
    }
}
