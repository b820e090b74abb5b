//! Builds the rooms and pools, and checks each match as a whole, maps included.

use super::Config;
use super::file::{ConfigFile, Section};
use super::layers::{ConfigEntry, Layers};
use super::problems::{Problems, excerpt};
use super::reload::FixedSettings;
use crate::{settings::PoolSize, spelling::suggestion};
use cinderkeep_host::{HostError, HostSettings, MatchSettings, PoolSettings, check_mode};
use cinderkeep_session::check_room_name;
use cinderkeep_sim::{Map, MapError};
use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf};

const DEFAULT_LEAST: u32 = 2;

/// `top` is what the sections of `file` inherit.
pub fn build(file: &ConfigFile, top: &Layers) -> Result<Config, Problems> {
    let (mut validator, settings) = (Validator::default(), top.settings());
    let (main, max_rooms) = (validator.room(top, None), settings.max_rooms.0);
    let pools = file.pools.as_deref().unwrap_or_default();
    for (sections, kind) in [(&*file.rooms, "rooms"), (pools, "pools")] {
        for section in sections {
            check_room_name(&excerpt(&section.name))
                .unwrap_or_else(|it| validator.problems.add(section.at, it));
        }
        if let Some(extra) = sections.get(max_rooms as usize) {
            validator.problems.add(extra.at, format!("there are more {kind} than max_rooms, {max_rooms}"));
        }
    }
    // Stop here, or every section would repeat an error of the top level.
    validator.problems.check()?;

    let mut host = HostSettings::with_default_pool(&settings.name, main.expect("it has no error"));
    host.max_rooms = max_rooms;
    host.threads = settings.threads.and_then(|count| NonZeroUsize::new(count.0 as usize));
    if !file.rooms.is_empty() {
        let room = |it: &Section| Some((it.name.clone(), validator.room(&top.with(&it.entries), Some(it))?));
        host.rooms = file.rooms.iter().filter_map(room).collect();
    }
    // Beside named rooms, the default pool would let players in without their passwords.
    if file.pools.is_some() || !file.rooms.is_empty() {
        host.pools = pools.iter().filter_map(|it| validator.pool(&top.with(&it.entries), it)).collect();
    }
    let is_locked = |settings: &MatchSettings| settings.server.password.is_some();
    if file.rooms.is_empty() && !pools.is_empty() && host.pools.iter().all(|it| is_locked(&it.settings)) {
        // The default room must not be the only way in without a password.
        host.rooms.retain(|(_, settings)| is_locked(settings));
    }
    validator.problems.check()?;
    let maps = validator.maps.iter().filter_map(|(path, map)| Some((path.display(), map.as_ref().ok()?)));
    let warnings = maps.flat_map(|(path, map)| map.warnings().iter().map(move |it| format!("{path}: {it}")));
    let fixed = FixedSettings::new(&host, top, &file.rooms, pools);
    Ok(Config { settings, host, map_warnings: warnings.collect(), fixed })
}

#[derive(Default)]
struct Validator {
    maps: BTreeMap<PathBuf, Result<Map, MapError>>,
    problems: Problems,
}

impl Validator {
    /// The match of `section`, or of the top level. If it is invalid, this notes the error and gives `None`.
    fn room(&mut self, layers: &Layers, section: Option<&Section>) -> Option<MatchSettings> {
        let room = layers.settings().room;
        // `record = ""` is enough, so that a section can opt out of the recording that it inherits.
        if room.record_max_mb.is_some_and(|mb| mb.0 > 0) && !layers.entries.contains_key("record") {
            let cap = &layers.entries["record_max_mb"];
            self.problems
                .add(cap.at, format!("{} needs record or --record, the folder for replays", label(cap)));
        }
        let settings =
            room.to_match().map_err(|error| self.report(layers.blame(&error), error, section)).ok()?;
        let rotation = settings.rotation.iter().map(|path| ("rotation", path));
        for (key, path) in [("map", &settings.map)].into_iter().chain(rotation) {
            let map = self.maps.entry(path.clone()).or_insert_with(|| Map::find(path)).clone();
            let checked = map.map_err(HostError::from).and_then(|map| check_mode(&map, settings.rules.mode));
            checked.map_err(|error| self.report(layers.entries.get(key), error, section)).ok()?;
        }
        Some(settings)
    }

    fn pool(&mut self, layers: &Layers, section: &Section) -> Option<PoolSettings> {
        let (settings, size) = (self.room(layers, Some(section))?, layers.deserialize::<PoolSize>());
        let most = size.most.map_or(settings.server.max_players, |most| most.0);
        let least = size.least.map_or(DEFAULT_LEAST.min(most), |least| least.0);
        if least > most {
            let text = format!("least = {least}: write a whole number from 1 to most, which is {most}");
            self.problems.add(layers.entries["least"].at, text);
        }
        Some(PoolSettings { name: section.name.clone(), least, most, settings })
    }

    fn report(&mut self, culprit: Option<&ConfigEntry>, error: HostError, section: Option<&Section>) {
        let at = culprit.and_then(|entry| entry.at);
        let cause = match &error {
            HostError::Map(MapError::Unknown { name }) => {
                format!("{error}{}", suggestion(name, Map::built_in_names()))
            }
            _ if at.is_none() && section.is_none() => return self.problems.of_flags = Some(error),
            HostError::OtherNetcode { netcode, .. } => format!("it does not go with the netcode {netcode}"),
            _ => error.to_string(),
        };
        let text = culprit.map_or(String::new(), |entry| label(entry) + ": ") + &cause;
        match section.filter(|section| section.entries.iter().all(|entry| entry.at != at)) {
            Some(Section { name, at, .. }) => self.problems.add(*at, format!("{name} inherits {text}")),
            None => self.problems.add(at, text),
        }
    }
}

/// The key or the flag, whichever the operator wrote.
fn label(ConfigEntry { key, at, .. }: &ConfigEntry) -> String {
    if at.is_some() { key.name().into() } else { format!("--{}", key.name().replace('_', "-")) }
}
