//! Turns the config file and the flags into validated settings for the server and each room.
//!
//! [`mod@file`] checks each key of the file alone, so that every error is reported with its line. [`layers`] picks the
//! entry that counts for each key and deserializes the [settings](crate::settings). [`rooms`] checks whole matches.

mod file;
mod keys;
mod layers;
mod problems;
mod reload;
mod report;
mod rooms;
mod template;
#[cfg(test)]
mod tests;
mod value;

pub use reload::ConfigSource;
pub use template::template;

use crate::settings::ServerSettings;
use cinderkeep_host::HostSettings;
use cinderkeep_native::exit::{Failure, fail, fail_for, print_error};
use clap::ArgMatches;
use std::path::Path;

#[cfg_attr(test, derive(Debug))]
pub struct Config {
    pub settings: ServerSettings,
    /// The rooms and pools. Their matches have no seeds yet.
    pub host: HostSettings,
    /// For `check-config`. A server logs the same warnings when it loads the maps.
    pub map_warnings: Vec<String>,
    fixed: reload::FixedSettings,
}

impl Config {
    /// Reads the file at `path` and every map, and writes nothing. If the settings have problems, it prints a line for
    /// each and exits with `status`.
    pub fn load(path: Option<&Path>, flags: &ArgMatches, status: Failure) -> Self {
        let text = path.map(read).transpose().unwrap_or_else(|error| fail(Failure::Failed, error));
        let (text, path) = (text.unwrap_or_default(), path.unwrap_or(Path::new("")));
        Self::from_text(&text, path, flags).unwrap_or_else(|problems| {
            problems.of_flags.as_ref().inspect(|error| fail_for(*error));
            problems.messages(path, &text).iter().for_each(print_error);
            std::process::exit(status as i32)
        })
    }

    fn from_text(text: &str, path: &Path, flags: &ArgMatches) -> Result<Self, problems::Problems> {
        let absolute = std::path::absolute(path).unwrap_or(path.into());
        let folder = absolute.parent().unwrap_or(path);
        let file = file::ConfigFile::parse(text, folder)?;
        rooms::build(&file, &layers::Layers::new(&file.top, flags, folder))
    }

    /// The rooms and pools, with a random seed for each.
    pub fn with_random_seeds(&self) -> HostSettings {
        let mut host = self.host.clone();
        let rooms = host.rooms.iter_mut().map(|(_, settings)| settings);
        for settings in rooms.chain(host.pools.iter_mut().map(|pool| &mut pool.settings)) {
            settings.server.seed = cinderkeep_native::random_seed();
        }
        host
    }
}

fn read(path: &Path) -> Result<String, String> {
    let text = cinderkeep_files::read_text(path).map_err(|error| error.to_string())?;
    let hint = "`cinderkeep-server default-config` prints one to start from";
    text.ok_or_else(|| format!("there is no file {}: {hint}", path.display()))
}
