//! Reads map files, and finds the map that an operator means.

use cinderkeep_host::{HostError, LoadedMaps, SharedMap, check_mode};
use cinderkeep_sim::{Cinderkeep, Map, MapError, Mode};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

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

/// Knows the rotations' maps, and reads a file again when an operator asks for it.
#[derive(Debug)]
pub(crate) struct MapLibrary {
    pub in_rotations: LoadedMaps,
    /// The maps' names in the files that an operator has asked for.
    requested: BTreeMap<PathBuf, String>,
}

impl MapLibrary {
    pub fn new(in_rotations: LoadedMaps) -> Self {
        Self { in_rotations, requested: BTreeMap::new() }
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
            // A rotation's map can still be chosen by name after its file is deleted.
            Some(known) if path != asked && !path.exists() => known.latest().map().clone(),
            _ => read(&path).map_err(|error| self.add_known_names(error))?,
        };
        check_mode(&map, mode)?;
        let copies = self.files().filter(|(known, _)| !map.is_built_in() && is_same_file(known, &path));
        let outdated: Vec<_> = copies.map(|(_, shared)| shared.clone()).collect();
        outdated.iter().try_for_each(|it| it.check_replacement(&map))?;
        if !map.is_built_in() && outdated.is_empty() {
            self.requested.retain(|known, _| known.exists() && !is_same_file(known, &path));
            self.requested.insert(path, map.name().to_owned());
        }
        let game = Cinderkeep::on(map);
        if has_bots || outdated.iter().any(SharedMap::has_bots) {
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

pub(crate) fn read(name_or_path: &Path) -> Result<Map, MapError> {
    Map::find(name_or_path).inspect(|map| prepare(map, name_or_path))
}

/// Logs the warnings, for a designer who never runs `check-map`, and hashes the map, so that no tick waits for that.
pub(crate) fn prepare(map: &Map, name_or_path: &Path) {
    map.warnings().iter().for_each(|warning| tracing::warn!("the map {name_or_path:?}: {warning}"));
    map.package_id();
}

/// Symbolic links are resolved on each call, since one may have been pointed at a new version.
fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
        || first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|it| it == first))
}
