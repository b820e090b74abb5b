//! What a match needs from the system that it runs on.

use crate::{HostError, PlayerKey, RecordingSettings, ServerRecords};
use cinderkeep_engine::{Server, host::Proof};
use cinderkeep_sim::{Cinderkeep, Map, MapError};
use std::{path::Path, time::Duration};

/// Map files, background work, recording, a clock and stored records.
pub trait Services: Clone + Send + Sync + 'static {
    /// Loads the built-in map of that name, or else the map in that file.
    fn load_map(&self, name_or_path: &Path) -> Result<Map, MapError>;

    /// Computes the bots' navigation graph for a coming match, on another thread if there is one.
    fn build_nav_graph(game: Cinderkeep);

    /// Checks, before any match starts, that replays can be saved.
    fn check_recording(&self, settings: &RecordingSettings) -> Result<(), HostError>;

    /// Records `server` from its next tick on. `room` is `None` for a match outside a room, as in solo play.
    fn record(
        &self,
        server: &mut Server<Cinderkeep>,
        settings: &RecordingSettings,
        room: Option<&str>,
    ) -> Result<(), HostError>;

    /// The time since any fixed origin, for mutes and bans. Unlike a room's ticks, it goes on while the room sleeps.
    fn now(&self) -> Duration;

    /// Checks a newcomer's proof. A match that nobody can connect to leaves it out, and with it the code for signatures.
    fn verify(&self, _: &Proof) -> Option<PlayerKey> {
        None
    }

    /// `None` on a player's own machine, where a ban lasts as long as its room.
    fn records(&self) -> Option<&dyn ServerRecords> {
        None
    }
}

/// A system without files, threads or a clock: it has only the built-in maps, and cannot record.
#[derive(Clone)]
pub(crate) struct InMemory;

impl Services for InMemory {
    fn load_map(&self, name: &Path) -> Result<Map, MapError> {
        Map::built_in(&name.to_string_lossy())
    }

    fn build_nav_graph(game: Cinderkeep) {
        game.prepare_for_bots();
    }

    fn check_recording(&self, settings: &RecordingSettings) -> Result<(), HostError> {
        Err(settings.error("this match has no file system"))
    }

    fn record(
        &self,
        _: &mut Server<Cinderkeep>,
        settings: &RecordingSettings,
        _: Option<&str>,
    ) -> Result<(), HostError> {
        self.check_recording(settings)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}
