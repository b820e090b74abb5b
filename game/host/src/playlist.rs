//! Which maps are played, and in which order.

use crate::{HostError, LoadedMaps, MatchSettings, Services, SharedMap};
use cinderkeep_sim::{Map, MapError};
use std::{iter, path::Path};

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA_FACTOR: i32 = 4;

#[derive(Clone)]
pub(crate) struct Playlist {
    pub first: SharedMap,
    /// The maps that follow it, in a loop. Never empty.
    pub cycle: Vec<SharedMap>,
}

impl Playlist {
    /// Loads every map now, so that an error in a later one cannot stop a running server.
    pub fn load(
        settings: &MatchSettings,
        maps: &mut LoadedMaps,
        services: &impl Services,
    ) -> Result<Self, HostError> {
        let mut find = |key: &Path| SharedMap::get_or_load(key, maps, services);
        let first = find(&settings.map)?;
        let cycle = match &settings.rotation[..] {
            [] => default_cycle(&first, find),
            named => named.iter().map(|map| find(map)).collect::<Result<_, _>>()?,
        };
        let mut playlist = Self { first, cycle };
        playlist.maps().try_for_each(|map| map.add_use(settings.rules.mode, settings.bots > 0))?;
        // If the first map is in the cycle, the cycle continues from there.
        let first = playlist.first.latest();
        let start =
            playlist.cycle.iter().position(|it| it.latest().map() == first.map()).map_or(0, |at| at + 1);
        playlist.cycle.rotate_left(start);
        Ok(playlist)
    }

    pub fn maps(&self) -> impl Iterator<Item = &SharedMap> {
        iter::once(&self.first).chain(&self.cycle)
    }
}

/// A custom map repeats. A built-in one takes turns with the similar built-in maps.
fn default_cycle(
    first: &SharedMap,
    mut find: impl FnMut(&Path) -> Result<SharedMap, MapError>,
) -> Vec<SharedMap> {
    let game = first.latest();
    if !game.map().is_built_in() {
        return vec![first.clone()];
    }
    let built_in = Map::built_in_names().flat_map(|name| find(name.as_ref()));
    built_in.filter(|it| is_similar(it.latest().map(), game.map())).collect()
}

/// Maps with goals are designed for that mode, so they only take turns with each other.
fn is_similar(first: &Map, second: &Map) -> bool {
    let are_alike = first.goals().is_empty() == second.goals().is_empty();
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA_FACTOR
}
