//! Settings with their maps loaded, and how they become a running server.

use crate::shared_map::MapLoader;
use crate::{HostError, MatchSettings, Moderation, RoomHost, Services, playlist::Playlist};
use cinderkeep_engine::Server;
use cinderkeep_sim::{Cinderkeep, control::MatchOptions};
use parking_lot::RwLock;
use std::{fmt, sync::Arc};

/// Later matches can start from it even if the maps' files are gone.
pub(crate) struct PreparedMatch<S> {
    pub settings: MatchSettings,
    pub playlist: Playlist,
    pub services: S,
    pub moderation: Moderation,
}

impl<S: Services> PreparedMatch<S> {
    /// Does the slow part of starting: it loads the maps, and computes the bots' navigation graph on the first.
    pub fn new(
        settings: MatchSettings,
        maps: &mut MapLoader<'_, S>,
        moderation: &Moderation,
    ) -> Result<Self, HostError> {
        settings.check()?;
        let playlist = Playlist::load(&settings, maps)?;
        if settings.bots > 0 {
            playlist.first.latest().prepare_for_bots();
        }
        settings.record.as_ref().map_or(Ok(()), |it| maps.services.check_recording(it))?;
        Ok(Self { settings, playlist, services: maps.services.clone(), moderation: moderation.clone() })
    }

    pub fn options(&self) -> MatchOptions {
        let MatchSettings { rules, bots, skill, .. } = self.settings;
        MatchOptions { map: self.playlist.first.map().name().into(), rules, bots, skill }
    }
}

/// The latest settings of a room, or of all a pool's rooms. A reload replaces them.
#[derive(Clone)]
pub(crate) struct SharedMatch<S>(Arc<RwLock<Arc<PreparedMatch<S>>>>);

impl<S> fmt::Debug for SharedMatch<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.read().settings.fmt(formatter)
    }
}

impl<S: Services> SharedMatch<S> {
    pub fn new(prepared: PreparedMatch<S>) -> Self {
        Self(Arc::new(RwLock::new(Arc::new(prepared))))
    }

    pub fn get(&self) -> Arc<PreparedMatch<S>> {
        self.0.read().clone()
    }

    pub fn replace(&self, prepared: PreparedMatch<S>) {
        *self.0.write() = Arc::new(prepared);
    }

    pub fn start(&self, seed: u64, room: Option<&str>) -> Result<Server<Cinderkeep>, HostError> {
        let ((host, game), setup) = (RoomHost::new(self, seed, room), self.get());
        let mut config = setup.settings.server.clone();
        config.seed = seed;
        // Solo play and the sandbox have no room, and no limit.
        config.inactivity_limit = room.map_or(config.inactivity_limit, |_| setup.settings.inactivity_limit);
        let mut server = Server::new(game, config)?;
        server.set_host(host);
        if let Some(recording) = &setup.settings.record {
            setup.services.record(&mut server, recording, room)?;
        }
        Ok(server)
    }
}
