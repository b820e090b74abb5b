//! Precedence: flags override the top of the file, and a room's or pool's section overrides both.

use super::keys::Key;
use super::value::{is_built_in, resolve_path};
use crate::settings::{RoomSettings, ServerSettings};
use cinderkeep_engine::{ConfigError, Netcode};
use cinderkeep_host::{HostError, MatchSettings};
use clap::{ArgMatches, FromArgMatches, parser::ValueSource};
use serde::de::DeserializeOwned;
use std::{collections::BTreeMap, path::Path};
use toml::{Table, Value};

/// A valid `key = value` in the file, or a flag that was given.
#[derive(Clone)]
pub struct ConfigEntry {
    pub key: Key,
    /// `None` if the file asks for the default, and for a flag, whose value clap holds.
    pub value: Option<Value>,
    /// Its offset in the file, or `None` for a flag.
    pub at: Option<usize>,
}

impl ConfigEntry {
    /// Whether the file gives a netcode's option the value that it has anyway.
    fn restates_default(&self) -> bool {
        let Some(value) = &self.value else { return false };
        let options = |MatchSettings { server: it, reported_hits, .. }| {
            (
                it.netcode(),
                it.hash_interval,
                it.max_bytes_per_second,
                it.snapshot_rate,
                it.max_rewind,
                reported_hits,
            )
        };
        let read = |table: Table| table.try_into::<RoomSettings>().ok()?.to_match().ok().map(options);
        Netcode::ALL.iter().any(|netcode| {
            let mut table = Table::from_iter([("netcode".into(), netcode.name().into())]);
            let default = read(table.clone());
            table.insert(self.key.name().into(), value.clone());
            read(table) == default
        })
    }
}

/// The entry that takes precedence, for each key that has any.
#[derive(Clone)]
pub struct Layers<'a> {
    pub entries: BTreeMap<&'static str, ConfigEntry>,
    flags: &'a ArgMatches,
    /// Where the file's relative paths start.
    folder: &'a Path,
}

impl<'a> Layers<'a> {
    /// The flags on top of the file's top level.
    pub fn new(top: &[ConfigEntry], flags: &'a ArgMatches, folder: &'a Path) -> Self {
        let given =
            flags.ids().filter(|id| flags.value_source(id.as_str()) == Some(ValueSource::CommandLine));
        let given =
            given.filter_map(|id| Some(ConfigEntry { key: Key::named(id.as_str())?, value: None, at: None }));
        Self { entries: BTreeMap::new(), flags, folder }.with(top).with(&given.collect::<Vec<_>>())
    }

    /// Puts `layer` on top. An option of another netcode is normally an error. It is dropped instead if it
    /// restates its default, or if it is inherited and `layer` sets the netcode.
    pub fn with(&self, layer: &[ConfigEntry]) -> Self {
        let sets = |name: &str| layer.iter().any(|entry| entry.key.name() == name);
        let mut merged = self.clone();
        merged.entries.extend(layer.iter().map(|entry| (entry.key.name(), entry.clone())));
        merged.filtered(|name, entry| {
            let is_foreign = entry.key.heading() == "Netcode" && merged.is_for_another_netcode(name);
            !(is_foreign && ((sets("netcode") && !sets(name)) || entry.restates_default()))
        })
    }

    pub fn settings(&self) -> ServerSettings {
        let mut settings: ServerSettings = self.deserialize();
        let RoomSettings { map, rules, record, .. } = &mut settings.room;
        let map_files = map.iter_mut().chain(&mut rules.rotation).filter(|map| !is_built_in(map));
        let own_files =
            settings.data_dir.iter_mut().chain(&mut settings.match_log).chain(settings.web.paths_mut());
        for path in map_files.chain(record).chain(own_files) {
            *path = resolve_path(self.folder, path);
        }
        let mut flags = self.flags.clone();
        // Neither a flag's default nor a flag that a section overrides may replace the file's value.
        for key in Key::all().filter(|key| self.entries.get(key.name()).is_none_or(|it| it.at.is_some())) {
            let _ = flags.try_clear_id(key.name());
        }
        settings.update_from_arg_matches_mut(&mut flags).expect("clap has checked the flags");
        settings
    }

    /// `T` as the file's entries give it, without the flags.
    pub fn deserialize<T: DeserializeOwned>(&self) -> T {
        let values =
            self.entries.iter().filter_map(|(&name, entry)| Some((name.into(), entry.value.clone()?)));
        Table::from_iter(values).try_into().expect("each entry has been checked")
    }

    /// The entry that causes `error`, which is the last one without which it goes away. The netcode
    /// is the last suspect, since changing it would hide any error in its options.
    pub fn blame(&self, error: &HostError) -> Option<&ConfigEntry> {
        let without = |key: Key| self.filtered(|name, _| name != key.name()).settings().room.to_match();
        let causes = self.entries.values().filter(|it| without(it.key).err().as_ref() != Some(error));
        causes.max_by_key(|entry| (entry.key.name() != "netcode", entry.at))
    }

    fn is_for_another_netcode(&self, option: &str) -> bool {
        matches!(
            self.filtered(|name, _| name == "netcode" || name == option).settings().room.to_match(),
            Err(HostError::OtherNetcode { .. } | HostError::Config(ConfigError::NeedsSnapshots { .. }))
        )
    }

    fn filtered(&self, keep: impl Fn(&str, &ConfigEntry) -> bool) -> Self {
        let mut layers = self.clone();
        layers.entries.retain(|name, entry| keep(name, entry));
        layers
    }
}
