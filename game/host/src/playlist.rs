//! Which maps are played, and in which order.

use crate::{HostError, map_library::MapLibrary};
use cinderkeep_sim::{Cinderkeep, Map, Mode};
use std::path::{Path, PathBuf};

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA: i32 = 4;

#[derive(Clone)]
pub(crate) struct Playlist {
    pub first: Cinderkeep,
    /// Those that follow it, round and round. Never empty.
    pub cycle: Vec<Cinderkeep>,
}

impl Playlist {
    /// Reads every map now, so that a fault in the last one cannot end a running server.
    pub fn load(
        first: &Path,
        following: &[PathBuf],
        mode: Mode,
        library: &mut MapLibrary,
    ) -> Result<Self, HostError> {
        let first = library.find(first)?;
        let mut cycle = match following {
            [] => usual_company(&first, library),
            named => named.iter().map(|map| library.find(map)).collect::<Result<_, _>>()?,
        };
        if let Some(unfit) =
            [&first].into_iter().chain(&cycle).map(Cinderkeep::map).find(|map| !mode.suits(map))
        {
            return Err(HostError::NoGoals(unfit.name().to_owned()));
        }
        // A first map that is in the cycle starts it there.
        let start = cycle.iter().position(|it| it.map() == first.map()).map_or(0, |at| at + 1);
        cycle.rotate_left(start);
        Ok(Self { first, cycle })
    }
}

/// Whoever brings a map wants to play that one.
fn usual_company(first: &Cinderkeep, library: &mut MapLibrary) -> Vec<Cinderkeep> {
    if !first.map().is_built_in() {
        return vec![first.clone()];
    }
    let built_in = Map::built_in_names().flat_map(|name| library.find(name));
    built_in.filter(|it| is_similar(it.map(), first.map())).collect()
}

/// Maps with goals are made for them.
fn is_similar(first: &Map, second: &Map) -> bool {
    let are_alike = first.goals().is_empty() == second.goals().is_empty();
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA
}
