//! The maps of all of a server's rooms.

use cinderkeep_sim::{Cinderkeep, Map, MapError};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Reads each map once. The games that it gives for one map share it, and the bots' routes on it.
#[derive(Default)]
pub(crate) struct MapLibrary(HashMap<PathBuf, Cinderkeep>);

impl MapLibrary {
    pub fn find(&mut self, name_or_path: impl AsRef<Path>) -> Result<Cinderkeep, MapError> {
        let key = name_or_path.as_ref();
        if !self.0.contains_key(key) {
            let map = Map::find(key)?;
            // A designer who goes straight from Tiled to a match hears of slips too.
            map.warnings().iter().for_each(|warning| tracing::warn!("the map {key:?}: {warning}"));
            map.package_id();
            self.0.insert(key.into(), Cinderkeep::on(map));
        }
        Ok(self.0[key].clone())
    }
}
