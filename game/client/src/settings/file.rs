//! Reads and writes `settings.toml`. A damaged or unwritable file never stops the game, and is never lost.

use super::{Settings, VERSION};
use crate::platform::storage::{Writer, read_text, set_aside};
use cinderkeep_files::{self as files, FileError};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "settings.toml";
const COMMENT: &str = "Cinderkeep's settings. A key that is left out has its default.";

#[derive(Default)]
pub struct SettingsFile {
    path: PathBuf,
    /// The file's contents when it was last valid.
    last_valid: Settings,
    /// For the player. The owner drains them.
    pub messages: Vec<String>,
    /// Keeps a folder that stays unwritable from being reported more than once.
    is_failing: bool,
}

impl SettingsFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join(FILE_NAME), ..Self::default() }
    }

    /// The stored settings, or else the defaults.
    pub fn load(&mut self) -> Settings {
        let path = self.path.clone();
        let loaded = match read(&path) {
            Err(FileError::Damaged { .. }) => {
                Writer::lock(&path).and_then(|lock| self.read_or_set_aside(&lock))
            }
            other => other,
        };
        let effect = "The default settings apply, and changes are not saved";
        self.last_valid = self.report(loaded, effect).unwrap_or_default();
        self.last_valid.clone()
    }

    /// Saves only the keys that differ between `before` and `after`. So it neither stores values from flags nor
    /// overwrites what another instance has saved meanwhile. Returns whether it succeeded.
    pub fn save_changes(&mut self, before: &Settings, after: &Settings) -> bool {
        let path = self.path.clone();
        let saved = Writer::lock(&path).and_then(|writer| {
            let stored = self.read_or_set_aside(&writer)?;
            let favourite_servers = merge_favourites(&stored, before, after);
            let mut stored = table(&stored);
            let (before, after) = (table(before), table(after));
            stored.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            stored.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
            // Convert back to `Settings`, so that keys keep their order and `f32` values print short.
            let merged: Settings = stored.try_into().map_err(|error| FileError::damaged(&path, error))?;
            let merged = Settings { version: VERSION, favourite_servers, ..merged };
            writer.write(COMMENT, &merged)?;
            self.last_valid = merged;
            Ok(())
        });
        self.report(saved, "The settings are not saved").is_some()
    }

    fn read_or_set_aside(&mut self, _lock: &Writer) -> Result<Settings, FileError> {
        match read(&self.path) {
            Err(FileError::Damaged { path, problem }) => {
                let kept = set_aside(&path).map_err(|cause| FileError::Write { path, cause })?;
                let kept = kept.display();
                self.messages.push(format!("The settings file is damaged ({problem}). It is kept as {kept}, and a new one takes its place."));
                Ok(self.last_valid.clone())
            }
            other => other,
        }
    }

    fn report<T>(&mut self, result: Result<T, FileError>, effect: &str) -> Option<T> {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if let (Err(error), false) = (&result, was_failing) {
            self.messages.push(format!("{effect}: {error}."));
        }
        result.ok()
    }
}

fn read(path: &Path) -> Result<Settings, FileError> {
    let stored = read_text(path)?.map(|text| files::parse(path, &text, VERSION)).transpose()?;
    let settings: Settings = stored.unwrap_or_default();
    settings.check().map_err(|problem| FileError::damaged(path, problem))?;
    Ok(settings.migrated())
}

/// The stored favourites, with the additions and removals that lead from `before` to `after`.
fn merge_favourites(stored: &Settings, before: &Settings, after: &Settings) -> Vec<String> {
    let [stored, before, after] = [stored, before, after].map(|it| &it.favourite_servers);
    let kept = stored.iter().filter(|it| after.contains(it) || !before.contains(it));
    let added = after.iter().filter(|it| !before.contains(it) && !stored.contains(it));
    kept.chain(added).cloned().collect()
}

fn table(settings: &Settings) -> toml::Table {
    toml::Table::try_from(settings).expect("settings hold only what TOML can")
}
