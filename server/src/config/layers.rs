//! Settings laid over each other: the file's top level, then the flags, then a room's or pool's table.

use super::keys::{Key, command_of};
use crate::settings::RoomSettings;
use cinderkeep_engine::ConfigError;
use cinderkeep_host::{HostError, MatchSettings};
use std::ffi::OsString;

/// A setting as it was given, which its flag's parser has accepted.
pub struct Given {
    pub key: &'static Key,
    /// With none, it asks for the default.
    pub values: Vec<OsString>,
    /// `None` for a flag.
    pub line: Option<usize>,
}

impl Given {
    pub fn is_default(&self) -> bool {
        self.values.is_empty()
            || self.key.default().is_some_and(|default| self.values == [OsString::from(default)])
    }

    fn is_default_in_file(&self) -> bool {
        self.line.is_some() && self.is_default()
    }
}

/// The setting that counts for each key that has one.
#[derive(Clone)]
pub struct Merged<'a>(Vec<&'a Given>);

impl<'a> Merged<'a> {
    /// Later layers win. One that changes the netcode leaves the old netcode's options behind, and a
    /// file may state any option's default.
    pub fn of(layers: &[&'a [Given]]) -> Self {
        let mut merged = Self(Vec::new());
        for layer in layers {
            merged.0.retain(|old| layer.iter().all(|new| new.key.name != old.key.name));
            let inherited = merged.0.len();
            merged.0.extend(*layer);
            let netcode = merged.get("netcode");
            let is_changed = layer.iter().any(|given| given.key.name == "netcode");
            let may_go = |at, given: &Given| (is_changed && at < inherited) || given.is_default_in_file();
            let kept =
                merged.0.iter().enumerate().filter(|(at, it)| !may_go(*at, it) || goes_with(netcode, it));
            merged.0 = kept.map(|(_, given)| *given).collect();
        }
        merged
    }

    pub fn get(&self, name: &str) -> Option<&'a Given> {
        self.0.iter().copied().find(|given| given.key.name == name)
    }

    /// Reads those that are `T`'s.
    pub fn parse<T: clap::Args>(&self) -> T {
        // Lists have been split already, and a path in the file may hold a comma.
        let command = command_of::<T>().mut_args(|flag| flag.value_delimiter(None));
        let is_own =
            |given: &&&Given| command.get_arguments().any(|it| it.get_id() == given.key.flag.get_id());
        let own = self.0.iter().filter(is_own);
        let words: Vec<_> =
            own.flat_map(|it| it.values.iter().map(|value| it.key.word(value.clone()))).collect();
        let parsed = command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches));
        parsed.unwrap_or_else(|error| panic!("each setting was accepted alone: {}", error.kind()))
    }

    pub fn to_match(&self) -> Result<MatchSettings, HostError> {
        self.parse::<RoomSettings>().to_match()
    }

    /// The setting without which `error` would not be. The netcode is the last suspect, since it is
    /// party to every fault of its options.
    pub fn blame(&self, error: &HostError) -> Option<&'a Given> {
        let mut suspects = self.0.clone();
        suspects.sort_by_key(|given| (given.key.name != "netcode", given.line));
        suspects.into_iter().rev().find(|suspect| {
            let others = self.0.iter().copied().filter(|other| other.key.name != suspect.key.name);
            Self(others.collect()).to_match().err().as_ref() != Some(error)
        })
    }
}

fn goes_with(netcode: Option<&Given>, option: &Given) -> bool {
    option.key.name == "netcode"
        || !matches!(
            Merged(netcode.into_iter().chain([option]).collect()).to_match(),
            Err(HostError::OtherNetcode { .. } | HostError::Config(ConfigError::NeedsSnapshots { .. }))
        )
}
