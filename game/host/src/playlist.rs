//! Which maps are played, and in which order.

use crate::map_library::{MapLibrary, SharedMap};
use crate::{HostError, MatchSettings};
use cinderkeep_sim::Map;
use std::iter;

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA: i32 = 4;

#[derive(Clone)]
pub(crate) struct Playlist {
    pub first: SharedMap,
    /// Those that follow it, round and round. Never empty.
    pub cycle: Vec<SharedMap>,
}

impl Playlist {
    /// Reads every map now, so that a fault in the last one cannot end a running server.
    pub fn load(settings: &MatchSettings, library: &mut MapLibrary) -> Result<Self, HostError> {
        let first = library.find(&settings.map)?;
        let cycle = match &settings.rotation[..] {
            [] => usual_company(&first, library),
            named => named.iter().map(|map| library.find(map)).collect::<Result<_, _>>()?,
        };
        let mut playlist = Self { first, cycle };
        playlist.maps().try_for_each(|map| map.add_use(settings.terms.mode, settings.bots > 0))?;
        // A first map that is in the cycle starts it there.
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

/// Whoever brings a map wants to play that one.
fn usual_company(first: &SharedMap, library: &mut MapLibrary) -> Vec<SharedMap> {
    let game = first.latest();
    if !game.map().is_built_in() {
        return vec![first.clone()];
    }
    let built_in = Map::built_in_names().flat_map(|name| library.find(name));
    built_in.filter(|it| is_similar(it.latest().map(), game.map())).collect()
}

/// Maps with goals are made for them.
fn is_similar(first: &Map, second: &Map) -> bool {
    let are_alike = first.goals().is_empty() == second.goals().is_empty();
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA
}
