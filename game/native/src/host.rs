//! What an operator can do in a running Cinderkeep room.

use crate::{HostError, map_library::MapLibrary, recording::RecordingMonitor};
use cinderkeep_engine::Server;
use cinderkeep_quic::internal::{Control, RoomError};
use cinderkeep_sim::{ChatLine, Cinderkeep};
use parking_lot::Mutex;
use std::{path::Path, sync::Arc};

/// A handle on the rooms of a [`HostPlan`](crate::HostPlan). Its methods block as those of [`Control`] do.
#[derive(Clone, Debug)]
pub struct Host {
    control: Control<Cinderkeep>,
    library: Arc<Mutex<MapLibrary>>,
    recordings: RecordingMonitor,
}

impl Host {
    pub(crate) fn new(
        control: Control<Cinderkeep>,
        library: MapLibrary,
        recordings: RecordingMonitor,
    ) -> Self {
        Self { control, library: Arc::new(Mutex::new(library)), recordings }
    }

    /// Tells which rooms' recordings have stopped.
    pub fn recordings(&self) -> &RecordingMonitor {
        &self.recordings
    }

    /// All that is not particular to the game: status, people, kicking, draining and stopping.
    pub fn control(&self) -> &Control<Cinderkeep> {
        &self.control
    }

    /// Puts a line from the server in the chat of `room`, or with `None` of every room.
    ///
    /// # Errors
    /// If the text is blank or too long, or a room is unknown or does not answer. The other rooms get it regardless.
    pub fn say(&self, room: Option<&str>, text: &str) -> Result<(), HostError> {
        let line = ChatLine::from_server(text).ok_or(HostError::Unsayable)?;
        let say_in = |room: &str| {
            let line = line.clone();
            self.control.with_server(room, move |server| {
                // A sleeping room would keep it for whoever comes next.
                if !server.is_empty() {
                    server.broadcast(&line).expect("a line fits a call");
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

    /// Ends the match in `room` and starts one on `map`: a built-in map's name, a file, or the name of a map
    /// from a file. The rotation goes on after it. A file is read again, and replaces its earlier version in
    /// every rotation. It is read, hashed and surveyed on the caller's thread, so no tick waits for that.
    ///
    /// # Errors
    /// If the room is unknown, or the map is missing, faulty or unfit for the room's mode. The match goes on then.
    pub fn change_map(&self, room: &str, map: &Path) -> Result<(), HostError> {
        let read = |server: &mut Server<Cinderkeep>| {
            (server.game().terms().mode, server.game().is_prepared_for_bots())
        };
        let (mode, may_have_bots) = self.control.with_server(room, read)?;
        // Held to the end, so that of two changes at once the one that read the file last stays.
        let mut library = self.library.lock();
        let change = library.prepare_change(map, mode, may_have_bots)?;
        let name = change.game.map().name().to_owned();
        // Both between two ticks, or the room could take its own map for an outdated one.
        self.control.with_server(room, move |server| {
            server.load(change.game.clone().in_place_of(server.game())).map(|()| change.update_rotations())
        })??;
        tracing::info!(%room, map = ?name, "changed the map");
        Ok(())
    }
}
