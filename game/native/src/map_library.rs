//! The maps of all of a server's rooms.

use crate::HostError;
use cinderkeep_engine::internal::AttachmentId;
use cinderkeep_sim::{Cinderkeep, Map, MapError, Mode};
use parking_lot::RwLock;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The latest version of one map. All rooms that play it share it, and the bots' routes on it.
#[derive(Clone, Debug)]
pub(crate) struct SharedMap(Arc<RwLock<Versions>>);

#[derive(Debug)]
struct Versions {
    latest: Cinderkeep,
    replaced: Vec<AttachmentId>,
    /// The modes of the rooms that play it, which a new version must suit too.
    modes: Vec<Mode>,
    has_bots: bool,
}

impl SharedMap {
    pub fn latest(&self) -> Cinderkeep {
        self.0.read().latest.clone()
    }

    /// The latest version, if `map` is an earlier one.
    pub fn replacement_for(&self, map: &Map) -> Option<Cinderkeep> {
        let versions = self.0.read();
        versions.replaced.iter().any(|id| *id == map.package_id()).then(|| versions.latest.clone())
    }

    /// Notes that a room plays it.
    pub fn add_use(&self, mode: Mode, has_bots: bool) -> Result<(), HostError> {
        let mut versions = self.0.write();
        versions.modes.push(mode);
        versions.has_bots |= has_bots;
        check_mode(versions.latest.map(), mode)
    }

    fn replace(&self, game: Cinderkeep) {
        let mut versions = self.0.write();
        let (old, new) = (versions.latest.map().package_id(), game.map().package_id());
        versions.replaced.push(old);
        versions.replaced.retain(|id| *id != new);
        versions.latest = game;
    }
}

/// A map that an operator has asked for, ready to be played.
pub(crate) struct MapChange {
    pub game: Cinderkeep,
    /// The rotations' maps that came from the same file.
    outdated: Vec<SharedMap>,
}

impl MapChange {
    /// Puts this version in every rotation that has the file.
    pub fn update_rotations(&self) {
        self.outdated.iter().for_each(|map| map.replace(self.game.clone()));
    }
}

/// Reads each map once, and a file again when an operator asks for it.
#[derive(Debug, Default)]
pub(crate) struct MapLibrary {
    /// By the name or path in the settings.
    in_rotations: BTreeMap<PathBuf, SharedMap>,
    /// The maps' names in the files that an operator has asked for.
    requested: BTreeMap<PathBuf, String>,
}

impl MapLibrary {
    pub fn find(&mut self, name_or_path: impl AsRef<Path>) -> Result<SharedMap, MapError> {
        let key = name_or_path.as_ref();
        if !self.in_rotations.contains_key(key) {
            let latest = Cinderkeep::on(read(key)?);
            let versions = Versions { latest, replaced: Vec::new(), modes: Vec::new(), has_bots: false };
            self.in_rotations.insert(key.into(), SharedMap(Arc::new(RwLock::new(versions))));
        }
        Ok(self.in_rotations[key].clone())
    }

    /// Reads a built-in map, a file, or the file of a known map's name, for a room that plays `mode`.
    pub fn prepare_change(
        &mut self,
        asked: &Path,
        mode: Mode,
        has_bots: bool,
    ) -> Result<MapChange, HostError> {
        let path = self.resolve(asked)?;
        let map = match self.in_rotations.get(&path) {
            // A rotation outlives its files, so its maps' names do too.
            Some(known) if path != asked && !path.exists() => known.latest().map().clone(),
            _ => read(&path).map_err(|error| self.add_known_names(error))?,
        };
        check_mode(&map, mode)?;
        let copies = self.files().filter(|(known, _)| !map.is_built_in() && is_same_file(known, &path));
        let outdated: Vec<_> = copies.map(|(_, shared)| shared.clone()).collect();
        if !outdated.iter().all(|it| it.0.read().modes.iter().all(|mode| mode.suits(&map))) {
            return Err(HostError::NoGoalsForOtherRoom(map.name().to_owned()));
        }
        if !map.is_built_in() && outdated.is_empty() {
            self.requested.retain(|known, _| known.exists() && !is_same_file(known, &path));
            self.requested.insert(path, map.name().to_owned());
        }
        let game = Cinderkeep::on(map);
        if has_bots || outdated.iter().any(|it| it.0.read().has_bots) {
            game.prepare_for_bots();
        }
        Ok(MapChange { game, outdated })
    }

    /// A built-in name goes first, then a file, then the name of a map from a file.
    fn resolve(&self, asked: &Path) -> Result<PathBuf, HostError> {
        if asked.is_file() || Map::built_in_names().any(|name| asked.as_os_str() == name) {
            return Ok(asked.into());
        }
        let files: Vec<_> =
            self.names().filter(|(_, name)| asked.as_os_str() == &**name).map(|it| it.0).collect();
        match files[..] {
            [] => Ok(asked.into()),
            [first, ..] if files.iter().all(|other| is_same_file(first, other)) => Ok(first.clone()),
            _ => Err(HostError::AmbiguousMap(files.into_iter().cloned().collect())),
        }
    }

    fn add_known_names(&self, error: MapError) -> HostError {
        let names: BTreeSet<_> = self.names().map(|(_, name)| name).collect();
        match error {
            MapError::Unknown { .. } if !names.is_empty() => {
                HostError::UnknownMap { error, from_files: names.into_iter().collect() }
            }
            _ => error.into(),
        }
    }

    fn files(&self) -> impl Iterator<Item = (&PathBuf, &SharedMap)> {
        self.in_rotations.iter().filter(|(_, shared)| !shared.latest().map().is_built_in())
    }

    /// Each known file, with its map's name.
    fn names(&self) -> impl Iterator<Item = (&PathBuf, String)> {
        let requested = self.requested.iter().filter(|(path, _)| path.exists());
        let in_rotations = self.files().map(|(path, shared)| (path, shared.latest().map().name().to_owned()));
        in_rotations.chain(requested.map(|(path, name)| (path, name.clone())))
    }
}

/// Also hashes the map, so that no tick waits for that.
fn read(name_or_path: &Path) -> Result<Map, MapError> {
    let map = Map::find(name_or_path)?;
    // A designer who goes straight from Tiled to a match hears of slips too.
    map.warnings().iter().for_each(|warning| tracing::warn!("the map {name_or_path:?}: {warning}"));
    map.package_id();
    Ok(map)
}

fn check_mode(map: &Map, mode: Mode) -> Result<(), HostError> {
    if mode.suits(map) { Ok(()) } else { Err(HostError::NoGoals(map.name().to_owned())) }
}

/// Links are followed now and not at the start, since one may have been pointed at a new version.
fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
        || first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|it| it == first))
}
