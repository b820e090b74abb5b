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

/// The latest version of one map. All rooms that play it share it, and the bots' navigation graph on it.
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

/// Loads each map of a server's settings once.
pub(crate) struct MapLoader<'a, S> {
    pub services: &'a S,
    /// The maps from before a reload. They stay as they are, in case it fails.
    previous: LoadedMaps,
    pub loaded: LoadedMaps,
}

impl<'a, S: Services> MapLoader<'a, S> {
    pub fn new(services: &'a S, previous: LoadedMaps) -> Self {
        Self { services, previous, loaded: LoadedMaps::new() }
    }

    pub fn load(&mut self, key: &Path) -> Result<SharedMap, MapError> {
        if !self.loaded.contains_key(key) {
            let map = self.services.load_map(key)?;
            let (latest, replaced) = match self.previous.get(key).map(|it| it.0.read()) {
                Some(before) => (before.latest.clone(), before.replaced.clone()),
                None => (Cinderkeep::on(map.clone()), Vec::new()),
            };
            // An unchanged map keeps its navigation graph.
            let is_changed = self.previous.contains_key(key) && latest.map().package_id() != map.package_id();
            let shared = SharedMap::with_history(latest, replaced);
            if is_changed {
                shared.replace(Cinderkeep::on(map));
            }
            self.loaded.insert(key.into(), shared);
        }
        Ok(self.loaded[key].clone())
    }
}

impl SharedMap {
    pub(crate) fn new(map: Map) -> Self {
        Self::with_history(Cinderkeep::on(map), Vec::new())
    }

    fn with_history(latest: Cinderkeep, replaced: Vec<AttachmentId>) -> Self {
        Self(Arc::new(RwLock::new(Versions { latest, replaced, modes: Vec::new(), has_bots: false })))
    }

    /// A game on the latest version, with default rules.
    pub fn latest(&self) -> Cinderkeep {
        self.0.read().latest.clone()
    }

    pub(crate) fn map(&self) -> Map {
        self.0.read().latest.map().clone()
    }

    /// Whether `map` is any of its versions.
    pub(crate) fn is_version(&self, map: &Map) -> bool {
        self.map() == *map || self.replacement_for(map).is_some()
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

    /// Fails unless every room that plays it could play `map` instead.
    pub fn check_replacement(&self, map: &Map) -> Result<(), HostError> {
        let checked = self.0.read().modes.iter().try_for_each(|mode| check_mode(map, *mode));
        checked.map_err(|error| HostError::UnfitForOtherRoom(error.into()))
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

/// Fails if `map` lacks what `mode` needs.
pub fn check_mode(map: &Map, mode: Mode) -> Result<(), HostError> {
    mode.missing_requirement(map)
        .map_or(Ok(()), |lacking| Err(HostError::UnfitMap { map: map.name().to_owned(), mode, lacking }))
}
