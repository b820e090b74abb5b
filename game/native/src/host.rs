//! What an operator can do in a running Cinderkeep room.

use crate::{NativeServices, map_library::MapLibrary, recording::RecordingMonitor};
use cinderkeep_engine::Server;
use cinderkeep_host::{HostError, HostSettings};
use cinderkeep_quic::rooms::Control;
use cinderkeep_session::{RoomError, Rooms};
use cinderkeep_sim::{ChatLine, Cinderkeep};
use parking_lot::Mutex;
use std::{path::Path, sync::Arc};

/// A handle on the rooms of a [`HostSettings`]. Its methods block as those of [`Control`] do.
#[derive(Clone, Debug)]
pub struct Host {
    control: Control<Cinderkeep>,
    library: Arc<Mutex<MapLibrary>>,
    recordings: RecordingMonitor,
}

impl Host {
    /// [Starts](HostSettings::start_with) the rooms for a listener to serve, and gives a handle on them.
    pub fn start(settings: &HostSettings) -> Result<(Rooms<Cinderkeep>, Self), HostError> {
        Self::start_with(settings, NativeServices::default())
    }

    /// The same, for a caller that already watches the recordings of `services`.
    pub fn start_with(
        settings: &HostSettings,
        services: NativeServices,
    ) -> Result<(Rooms<Cinderkeep>, Self), HostError> {
        let (rooms, maps) = settings.start_with(&services)?;
        let library = Arc::new(Mutex::new(MapLibrary::new(maps)));
        let host = Self { control: Control::new(&rooms), library, recordings: services.recordings };
        Ok((rooms, host))
    }

    /// Tells which rooms' recordings have stopped.
    pub fn recordings(&self) -> &RecordingMonitor {
        &self.recordings
    }

    /// The commands that do not depend on the game: status, kicking, draining and stopping.
    pub fn control(&self) -> &Control<Cinderkeep> {
        &self.control
    }

    /// Puts a line from the server in the chat of `room`, or with `None` of every room.
    ///
    /// # Errors
    /// If the text is blank or too long, or a room is unknown or does not answer. The other rooms get it regardless.
    pub fn say(&self, room: Option<&str>, text: &str) -> Result<(), HostError> {
        let line = ChatLine::from_server(text).ok_or(HostError::InvalidChatLine)?;
        let say_in = |room: &str| {
            let line = line.clone();
            self.control.with_server(room, move |server| {
                // A sleeping room would keep it for whoever comes next.
                if !server.is_empty() {
                    server.broadcast(&line).expect("a line fits an RPC");
                }
            })
        };
        let Some(room) = room else {
            let rooms = self.control.status().rooms;
            let errors = rooms.iter().filter(|it| !it.asleep).filter_map(|it| say_in(&it.name).err());
            // A pool's room may have closed meanwhile.
            let failed: Vec<_> = errors.filter(|it| !matches!(it, RoomError::NoSuchRoom(_))).collect();
            return failed.into_iter().next().map_or(Ok(()), |error| Err(error.into()));
        };
        Ok(say_in(room)?)
    }

    /// Ends the match in `room` and starts one on `map`: a built-in map's name, a file, or the name of a map from a
    /// file. The rotation continues after it. A file is read again, and replaces its earlier version in every
    /// rotation. The caller's thread reads and hashes it and computes the bots' routes, so no tick waits for that.
    ///
    /// # Errors
    /// If the room is unknown, or the map is missing, invalid or unfit for the room's mode. The match goes on then.
    pub fn change_map(&self, room: &str, map: &Path) -> Result<(), HostError> {
        let read = |server: &mut Server<Cinderkeep>| {
            (server.game().rules().mode, server.game().is_prepared_for_bots())
        };
        let (mode, may_have_bots) = self.control.with_server(room, read)?;
        // The lock is held to the end, so that of two concurrent changes the one that read the file last wins.
        let mut library = self.library.lock();
        let change = library.prepare_change(map, mode, may_have_bots)?;
        let name = change.game.map().name().to_owned();
        // Load and update within one call, or the room could mistake its new map for an outdated version.
        self.control.with_server(room, move |server| {
            server
                .load(change.game.clone().with_settings_of(server.game()))
                .map(|()| change.update_rotations())
        })??;
        tracing::info!(%room, map = name, "changed the map");
        Ok(())
    }
}
