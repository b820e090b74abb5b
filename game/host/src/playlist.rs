//! Which maps are played, and in which order.

use crate::HostError;
use cinderkeep_sim::{Map, MapError, Mode};
use std::path::{Path, PathBuf};

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA: i32 = 4;

pub(crate) struct Playlist {
    pub first: Map,
    /// Those that follow it, round and round. Never empty.
    pub cycle: Vec<Map>,
}

impl Playlist {
    /// Reads every map now, so that a fault in the last one cannot end a running server.
    pub fn load(first: &Path, following: &[PathBuf], mode: Mode) -> Result<Self, HostError> {
        let first = find(first)?;
        let mut cycle = match following {
            [] => usual_company(&first),
            named => named.iter().map(|it| find(it)).collect::<Result<_, _>>()?,
        };
        if let Some(unfit) = [&first].into_iter().chain(&cycle).find(|map| !mode.suits(map)) {
            return Err(HostError::NoGoals(unfit.name().to_owned()));
        }
        // A first map that is in the cycle starts it there.
        let start = cycle.iter().position(|map| *map == first).map_or(0, |at| at + 1);
        cycle.rotate_left(start);
        Ok(Self { first, cycle })
    }
}

/// A designer who goes straight from Tiled to a match hears of slips too.
fn find(name_or_file: &Path) -> Result<Map, MapError> {
    let map = Map::find(name_or_file)?;
    map.warnings().iter().for_each(|warning| tracing::warn!("the map {name_or_file:?}: {warning}"));
    Ok(map)
}

/// Whoever brings a map wants to play that one.
fn usual_company(first: &Map) -> Vec<Map> {
    if !first.is_built_in() {
        return vec![first.clone()];
    }
    Map::built_in_names().flat_map(Map::built_in).filter(|map| is_similar(map, first)).collect()
}

/// Maps with goals are made for them.
fn is_similar(first: &Map, second: &Map) -> bool {
    let are_alike = first.goals().is_empty() == second.goals().is_empty();
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA
}
