//! What an operator can do in a running Cinderkeep room.

use crate::{NativeServices, map_library::MapLibrary, recording::RecordingMonitor};
use cinderkeep_engine::{Server, Stage};
use cinderkeep_host::{HostError, HostSettings, Identifiers, Moderation, RoomHost, RoomSetups, Services};
use cinderkeep_quic::rooms::Control;
use cinderkeep_session::{RoomError, Rooms};
use cinderkeep_sim::control::{MatchCommand, Setting};
use cinderkeep_sim::{ChatLine, Cinderkeep};
use parking_lot::Mutex;
use std::{path::Path, sync::Arc};

/// A handle on the rooms of a [`HostSettings`]. Its methods block as those of [`Control`] do.
#[derive(Clone, Debug)]
pub struct Host {
    control: Control<Cinderkeep>,
    library: Arc<Mutex<MapLibrary>>,
    setups: Arc<Mutex<RoomSetups<NativeServices>>>,
    moderation: Moderation,
    services: NativeServices,
}

impl Host {
    /// [Starts](HostSettings::start_with) the rooms for a listener to serve, and gives a handle on them.
    pub fn start(settings: &HostSettings) -> Result<(Rooms<Cinderkeep>, Self), HostError> {
        Self::start_with(settings, NativeServices::default())
    }

    /// The same, for a caller that keeps records, or already watches the recordings of `services`.
    pub fn start_with(
        settings: &HostSettings,
        services: NativeServices,
    ) -> Result<(Rooms<Cinderkeep>, Self), HostError> {
        let (rooms, setups) = settings.start_with(&services)?;
        let library = Arc::new(Mutex::new(MapLibrary::new(setups.maps.clone())));
        let (moderation, setups) = (setups.moderation.clone(), Arc::new(Mutex::new(setups)));
        let host = Self { control: Control::new(&rooms), library, setups, moderation, services };
        Ok((rooms, host))
    }

    /// Tells which rooms' recordings have stopped.
    pub fn recordings(&self) -> &RecordingMonitor {
        &self.services.recordings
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

    /// Runs `work` in `room`, between two ticks.
    ///
    /// # Errors
    /// If the room is unknown, does not answer or has shut down.
    pub fn in_room<T: Send + 'static>(
        &self,
        room: &str,
        work: impl FnOnce(&mut RoomHost<NativeServices>, &mut Stage<'_, Cinderkeep>) -> T + Send + 'static,
    ) -> Result<T, RoomError> {
        self.control
            .with_server(room, |server| server.with_host(work))?
            .ok_or_else(|| RoomError::NoAnswer(room.into()))
    }

    /// Has `room` carry out `command`, and gives the command in words.
    ///
    /// # Errors
    /// As [`Self::in_room`], or if the room refuses it.
    pub fn command(&self, room: &str, command: MatchCommand) -> Result<String, HostError> {
        self.in_room(room, move |host, stage| host.command(stage, &command))?.map_err(HostError::Refused)
    }

    /// Those who have left under `name` in the last 15 minutes.
    pub fn leavers_named(&self, name: &str) -> Vec<Identifiers> {
        self.moderation.leavers_named(name, self.services.now())
    }

    /// Lifts the mutes that were given under `name`. Returns whether there were any.
    pub fn unmute_named(&self, name: &str) -> bool {
        self.moderation.unmute_named(name, self.services.now())
    }

    /// [Reloads](RoomSetups::reload) the settings and maps. Gives each room whose match goes on, with the changes that
    /// wait for its next.
    ///
    /// # Errors
    /// If a map or a setting is invalid. Nothing has changed then.
    pub fn reload(&self, settings: &HostSettings) -> Result<Vec<(String, Vec<Setting>)>, HostError> {
        let (mut library, mut setups) = (self.library.lock(), self.setups.lock());
        setups.reload(settings)?;
        library.in_rotations = setups.maps.clone();
        let status = self.control.status();
        for pool in &status.pools {
            self.control.renew_pool(&pool.name, |status| setups.describe_pool(status));
        }
        let update = |server: &mut Server<Cinderkeep>| {
            let take_up = |host: &mut RoomHost<NativeServices>, stage: &mut Stage<'_, Cinderkeep>| {
                host.take_up_new_settings(stage);
                (host.password(), host.upcoming().to_vec())
            };
            let (password, upcoming) = server.with_host(take_up)?;
            server.set_password(password).expect("the settings have been checked");
            (!upcoming.is_empty()).then_some(upcoming)
        };
        let updated =
            status.rooms.into_iter().filter_map(|room| match self.control.with_server(&room.name, update) {
                Ok(upcoming) => Some((room.name, upcoming?)),
                Err(RoomError::NoSuchRoom(_)) => None,
                Err(error) => {
                    tracing::warn!("{error}, so it keeps its old password");
                    None
                }
            });
        Ok(updated.collect())
    }

    /// Ends the match in `room` and starts one on `map`: a built-in map's name, a file, or the name of a map from a
    /// file. The rotation continues after it. A file is read again, and replaces its earlier version in every
    /// rotation. The caller's thread reads and hashes it and computes the bots' navigation graph, so no tick waits for that.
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
