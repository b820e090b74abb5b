//! Which maps are played, in which order, and which can be asked for.

use crate::{HostError, MatchSettings, Services, SharedMap, shared_map::MapLoader};
use cinderkeep_sim::{Map, Mode};
use std::iter;

/// Maps whose areas are within this factor suit the same number of players.
const SIMILAR_AREA_FACTOR: i32 = 4;
/// A map with no more spawn points is for duels.
const DUEL_SPAWNS: usize = 4;

#[derive(Clone)]
pub(crate) struct Playlist {
    pub first: SharedMap,
    /// The maps that follow, in a loop that begins with the next. Never empty.
    cycle: Vec<SharedMap>,
    /// Whether the settings name the cycle. Otherwise it follows whichever map was last asked for.
    is_named: bool,
    built_in: Vec<SharedMap>,
    /// The usual maps of modes with goals or flags, and those like them. They take turns if no map of the cycle suits.
    objective_maps: Vec<SharedMap>,
    extra: Vec<SharedMap>,
}

impl Playlist {
    /// Loads every map now, so that an error in a later one cannot stop a running server.
    pub fn load(
        settings: &MatchSettings,
        maps: &mut MapLoader<'_, impl Services>,
    ) -> Result<Self, HostError> {
        let first = maps.load(&settings.map)?;
        let built_in: Vec<SharedMap> =
            Map::built_in_names().map(|name| maps.load(name.as_ref())).collect::<Result<_, _>>()?;
        let cycle = settings.rotation.iter().map(|map| maps.load(map)).collect::<Result<_, _>>()?;
        let usual = Mode::ALL.map(|mode| Map::built_in(mode.default_map()));
        let is_usual = |map: &Map| usual.iter().flatten().any(|it| has_objectives(it) && is_similar(it, map));
        let objective_maps = built_in.iter().filter(|it| is_usual(&it.map())).cloned().collect();
        let extra = settings.extra_maps.iter().cloned().map(SharedMap::new).collect();
        let mut playlist = Self {
            first: first.clone(),
            cycle,
            is_named: !settings.rotation.is_empty(),
            built_in,
            objective_maps,
            extra,
        };
        playlist.go_on_from(&first);
        iter::once(&first)
            .chain(&playlist.cycle)
            .try_for_each(|map| map.add_use(settings.rules.mode, settings.bots > 0))?;
        Ok(playlist)
    }

    /// Makes the cycle continue after `map`, if that is in it.
    pub fn go_on_from(&mut self, map: &SharedMap) {
        let current = map.map();
        // A visit to a map that is designed for one mode, or for duels, must not end the cycle of the others.
        let is_visit = current.is_built_in()
            && (has_objectives(&current) || is_for_duels(&current))
            && self.first.map() != current;
        if !self.is_named && !is_visit {
            // A custom map repeats. A built-in one takes turns with the similar built-in maps.
            let similar = self.built_in.iter().filter(|it| is_similar(&it.map(), &current));
            self.cycle = if current.is_built_in() { similar.cloned().collect() } else { vec![map.clone()] };
        }
        rotate_past(&mut self.cycle, &current);
        rotate_past(&mut self.objective_maps, &current);
    }

    /// The cycle's next map for `mode`, or a built-in one if the cycle has none.
    pub fn next(&self, mode: Mode) -> &SharedMap {
        self.cycle
            .iter()
            .chain(&self.objective_maps)
            .find(|it| mode.is_playable_on(&it.map()))
            .unwrap_or(&self.first)
    }

    /// Gives [`Self::next`], and moves past it.
    pub fn advance(&mut self, mode: Mode) -> SharedMap {
        let next = self.next(mode).clone();
        rotate_past(&mut self.cycle, &next.map());
        rotate_past(&mut self.objective_maps, &next.map());
        next
    }

    /// The cycle's or the first map of which `map` is a version.
    pub fn in_rotation(&self, map: &Map) -> Option<&SharedMap> {
        self.cycle.iter().chain([&self.first]).find(|it| it.is_version(map))
    }

    /// The maps that can be asked for, in the cycle's order, some of them twice. Votes keep to the maps that the
    /// operator has named, if any.
    pub fn choices(&self, is_by_vote: bool) -> impl Iterator<Item = &SharedMap> {
        let has_built_in = !is_by_vote || (!self.is_named && self.first.map().is_built_in());
        let built_in = self.built_in.iter().filter(move |_| has_built_in);
        self.cycle.iter().chain([&self.first]).chain(built_in).chain(&self.extra)
    }
}

fn rotate_past(maps: &mut [SharedMap], map: &Map) {
    maps.rotate_left(maps.iter().position(|it| it.map() == *map).map_or(0, |at| at + 1));
}

fn has_objectives(map: &Map) -> bool {
    Mode::ALL.iter().any(|mode| mode.has_objectives_on(map))
}

fn is_for_duels(map: &Map) -> bool {
    map.spawns().len() <= DUEL_SPAWNS
}

/// A map that is designed for one mode, or for duels, takes turns only with its like.
fn is_similar(first: &Map, second: &Map) -> bool {
    let design =
        |map: &Map| (Mode::ALL.map(|mode| mode.is_playable_on(map)), map.sides().count(), is_for_duels(map));
    let are_alike = design(first) == design(second);
    let [first, second] = [first, second].map(|map| map.width() * map.height());
    are_alike && first.max(second) <= first.min(second) * SIMILAR_AREA_FACTOR
}
