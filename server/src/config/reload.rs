//! Reads the config again while the server runs, and finds the changes that only a restart can apply.

use super::file::Section;
use super::keys::Key;
use super::layers::Layers;
use super::{Config, read};
use cinderkeep_host::HostSettings;
use clap::ArgMatches;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml::Value;

/// The keys that take effect without a restart.
const RELOADABLE: [&str; 16] = [
    "password",
    "bots",
    "map",
    "mode",
    "sides",
    "people_against_bots",
    "instagib",
    "skill",
    "score_limit",
    "time_limit",
    "warm_up",
    "rotation",
    "motd",
    "votes",
    "moderators",
    "reserved",
];

/// What the file says of the other keys, where that is not their default.
type FixedValues = BTreeMap<&'static str, Value>;

/// All of a config that a reload leaves as it is.
#[derive(Clone, Debug, Default)]
pub struct FixedSettings {
    top: FixedValues,
    /// By names such as `room main`. Each has what it inherits too.
    sections: BTreeMap<String, FixedValues>,
}

impl FixedSettings {
    pub(super) fn new(host: &HostSettings, top: &Layers, rooms: &[Section], pools: &[Section]) -> Self {
        let section = |kind: &str, name: &str, written: &[Section]| {
            let entries = written.iter().find(|it| it.name == name).map_or(&[][..], |it| &it.entries);
            (format!("{kind} {name}"), fixed_values(&top.with(entries)))
        };
        let rooms = host.rooms.iter().map(|(name, _)| section("room", name, rooms));
        let pools = host.pools.iter().map(|it| section("pool", &it.name, pools));
        Self { top: fixed_values(top), sections: rooms.chain(pools).collect() }
    }

    fn differences(&self, new: &Self) -> Vec<String> {
        let at_top = differing_keys(&self.top, &new.top);
        let mut found = Vec::from_iter(at_top.iter().map(|key| (*key).to_owned()));
        for name in BTreeSet::from_iter(self.sections.keys().chain(new.sections.keys())) {
            match (self.sections.get(name), new.sections.get(name)) {
                (Some(old), Some(new)) => {
                    found.extend(
                        differing_keys(old, new).difference(&at_top).map(|key| format!("{key} in {name}")),
                    );
                }
                (None, _) => found.push(format!("adding {name}")),
                (_, None) => found.push(format!("removing {name}")),
            }
        }
        found
    }
}

fn fixed_values(layers: &Layers) -> FixedValues {
    let values = layers.entries.values().filter_map(|it| Some((it.key, it.value.clone()?)));
    let is_fixed = |(key, value): &(Key, Value)| !RELOADABLE.contains(&key.name()) && *value != key.default();
    values.filter(is_fixed).map(|(key, value)| (key.name(), value)).collect()
}

fn differing_keys(old: &FixedValues, new: &FixedValues) -> BTreeSet<&'static str> {
    old.keys().chain(new.keys()).copied().filter(|key| old.get(key) != new.get(key)).collect()
}

/// Where a running server's config came from.
pub struct ConfigSource {
    path: Option<PathBuf>,
    flags: ArgMatches,
    at_start: FixedSettings,
}

impl ConfigSource {
    pub fn new(path: Option<PathBuf>, flags: ArgMatches, loaded: &Config) -> Self {
        Self { path, flags, at_start: loaded.fixed.clone() }
    }

    /// The config as it is now, and what of it needs a restart. An error has all its problems on one line.
    pub fn read_again(&self) -> Result<(Config, Vec<String>), String> {
        let text = self.path.as_deref().map(read).transpose()?.unwrap_or_default();
        let path = self.path.as_deref().unwrap_or(Path::new(""));
        let config = Config::from_text(&text, path, &self.flags).map_err(|problems| {
            let of_flags = problems.of_flags.iter().map(ToString::to_string);
            Vec::from_iter(of_flags.chain(problems.messages(path, &text))).join("; ")
        })?;
        let needs_restart = self.at_start.differences(&config.fixed);
        Ok((config, needs_restart))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(old: &str, new: &str) -> Vec<String> {
        let flags = crate::settings::flags().get_matches_from([""]);
        let [old, new] =
            [old, new].map(|text| Config::from_text(text, Path::new("server.toml"), &flags).unwrap().fixed);
        old.differences(&new)
    }

    #[test]
    fn only_the_changes_that_a_reload_cannot_apply_are_named() {
        assert!(RELOADABLE.iter().all(|name| Key::named(name).is_some()));
        assert_eq!(differences("", "mode = 'teams'\npassword = 'x'\nmax_players = 16"), [""; 0]);
        assert_eq!(differences("tick_rate = 30", "name = 'Den'"), ["name", "tick_rate"]);
        let (old, new) = ("[rooms.a]\n[rooms.b]", "[rooms.a]\nmax_players = 2\nbots = 2\n[pools.c]");
        assert_eq!(differences(old, new), ["adding pool c", "max_players in room a", "removing room b"]);
    }
}
