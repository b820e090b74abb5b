//! Maps that rooms share, and that an operator may replace with a new version.

use crate::{HostError, Services};
use cinderkeep_engine::transport::AttachmentId;
use cinderkeep_sim::{Cinderkeep, Map, MapError, Mode};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The maps of all of a server's rotations, by the name or path in the settings.
pub type LoadedMaps = BTreeMap<PathBuf, SharedMap>;

/// The latest version of one map. All rooms that play it share it, and the bots' routes on it.
#[derive(Clone, Debug)]
pub struct SharedMap(Arc<RwLock<Versions>>);

#[derive(Debug)]
struct Versions {
    latest: Cinderkeep,
    replaced: Vec<AttachmentId>,
    /// The modes of the rooms that play it, which a new version must support too.
    modes: Vec<Mode>,
    has_bots: bool,
}

impl SharedMap {
    /// Finds the map in `maps`, or else loads it and adds it.
    pub(crate) fn get_or_load(
        key: &Path,
        maps: &mut LoadedMaps,
        services: &impl Services,
    ) -> Result<Self, MapError> {
        if !maps.contains_key(key) {
            let latest = Cinderkeep::on(services.load_map(key)?);
            let versions = Versions { latest, replaced: Vec::new(), modes: Vec::new(), has_bots: false };
            maps.insert(key.into(), Self(Arc::new(RwLock::new(versions))));
        }
        Ok(maps[key].clone())
    }

    /// A game on the latest version, with default rules.
    pub fn latest(&self) -> Cinderkeep {
        self.0.read().latest.clone()
    }

    /// The latest version, if `map` is an earlier one.
    pub(crate) fn replacement_for(&self, map: &Map) -> Option<Cinderkeep> {
        let versions = self.0.read();
        versions.replaced.iter().any(|id| *id == map.package_id()).then(|| versions.latest.clone())
    }

    /// Notes that a room plays it.
    pub(crate) fn add_use(&self, mode: Mode, has_bots: bool) -> Result<(), HostError> {
        let mut versions = self.0.write();
        versions.modes.push(mode);
        versions.has_bots |= has_bots;
        check_mode(versions.latest.map(), mode)
    }

    /// Whether any room that plays it has bots.
    pub fn has_bots(&self) -> bool {
        self.0.read().has_bots
    }

    /// Whether every room that plays it could play `map` instead.
    pub fn can_be_replaced_by(&self, map: &Map) -> bool {
        self.0.read().modes.iter().all(|mode| mode.is_playable_on(map))
    }

    /// Makes the map of `game` the latest version.
    pub fn replace(&self, game: Cinderkeep) {
        let mut versions = self.0.write();
        let (old, new) = (versions.latest.map().package_id(), game.map().package_id());
        versions.replaced.push(old);
        versions.replaced.retain(|id| *id != new);
        versions.latest = game;
    }
}

/// Fails if `map` lacks the goals that `mode` needs.
pub fn check_mode(map: &Map, mode: Mode) -> Result<(), HostError> {
    if mode.is_playable_on(map) { Ok(()) } else { Err(HostError::NoGoals(map.name().to_owned())) }
}
