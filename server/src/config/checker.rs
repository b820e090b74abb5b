//! Checks a match as a whole, maps included, and finds the line that is at fault.

use super::document::Table;
use super::layers::{Given, Merged};
use super::problem::{ConfigError, Problem};
use crate::spelling::suggestion;
use cinderkeep_host::{HostError, MatchSettings};
use cinderkeep_sim::{Map, MapError};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Checker {
    maps: BTreeMap<PathBuf, Result<Map, MapError>>,
    problems: Vec<Problem>,
    /// A fault that no line has a part in.
    of_flags: Option<HostError>,
}

impl Checker {
    /// The match of `table`, or of the top level. `None` once its fault is noted.
    pub fn check(&mut self, merged: &Merged, table: Option<&Table>) -> Option<MatchSettings> {
        if let (Some(cap), None) = (merged.get("record_max_mb"), merged.get("record"))
            && !cap.is_default()
        {
            let [cap_name, record] = if cap.line.is_some() {
                ["record_max_mb", "record"]
            } else {
                ["--record-max-mb", "--record"]
            };
            self.fault(cap.line, format!("{cap_name} needs {record}, the folder for replays"));
        }
        let checked = merged.to_match().map_err(|error| (merged.blame(&error), error));
        let (culprit, error) = match checked.and_then(|it| self.check_maps(merged, &it).map(|()| it)) {
            Ok(settings) => return Some(settings),
            Err(fault) => fault,
        };
        let text = explain(culprit, &error);
        match (culprit.and_then(|given| given.line), table) {
            (line, Some(table))
                if line.is_none_or(|line| table.given.iter().all(|it| it.line != Some(line))) =>
            {
                self.fault(Some(table.line), format!("{} inherits {text}", table.title));
            }
            (None, _) if !matches!(error, HostError::Map(MapError::Unknown { .. })) => {
                self.of_flags = Some(error)
            }
            (line, _) => self.fault(line, text),
        }
        None
    }

    fn check_maps<'a>(
        &mut self,
        merged: &Merged<'a>,
        settings: &MatchSettings,
    ) -> Result<(), (Option<&'a Given>, HostError)> {
        let rotation = settings.rotation.iter().map(|path| ("rotation", path));
        for (key, path) in [("map", &settings.map)].into_iter().chain(rotation) {
            let error = match self.maps.entry(path.clone()).or_insert_with(|| Map::find(path)) {
                Ok(map) if settings.terms.mode.suits(map) => continue,
                Ok(map) => HostError::NoGoals(map.name().into()),
                Err(error) => error.clone().into(),
            };
            return Err((merged.get(key), error));
        }
        Ok(())
    }

    pub fn fault(&mut self, line: Option<usize>, text: String) {
        self.problems.push(Problem { line, text });
    }

    /// The slips in the maps that were read, which do not keep them from being played.
    pub fn map_warnings(&self) -> impl Iterator<Item = String> {
        let maps = self.maps.iter().filter_map(|(path, map)| Some((path.display(), map.as_ref().ok()?)));
        maps.flat_map(|(path, map)| map.warnings().iter().map(move |it| format!("{path}: {it}")))
    }

    /// Gives the faults so far, if there are any.
    pub fn verdict(&mut self, file: &Path) -> Result<(), ConfigError> {
        self.problems.sort();
        self.problems.dedup();
        match self.of_flags.take() {
            Some(error) => Err(ConfigError::Flags(error)),
            None if self.problems.is_empty() => Ok(()),
            None => Err(ConfigError::Problems(file.into(), std::mem::take(&mut self.problems))),
        }
    }
}

fn explain(culprit: Option<&Given>, error: &HostError) -> String {
    let cause = match error {
        HostError::OtherNetcode { netcode, .. } => format!("it does not go with the netcode {netcode}"),
        HostError::Map(MapError::Unknown { name }) => {
            format!("{error}{}", suggestion(name, Map::built_in_names()))
        }
        _ => error.to_string(),
    };
    match culprit {
        Some(Given { key, line: Some(_), .. }) => format!("{}: {cause}", key.name),
        Some(Given { key, .. }) => format!("{}: {cause}", key.long()),
        None => cause,
    }
}
