//! The replays in a folder.

use super::names::EXTENSION;
use super::opening::open_file;
use cinderkeep_engine::replay::{self, ReplayError};
use cinderkeep_host::{GameHeader, OpenError};
use cinderkeep_sim::{Cinderkeep, Map, Mode};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// One replay in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplaySummary {
    pub path: PathBuf,
    pub map: String,
    pub mode: Mode,
    pub started: SystemTime,
    pub duration: Duration,
    /// Whether its recording was finished.
    pub is_complete: bool,
}

impl ReplaySummary {
    fn read(path: &Path) -> Result<Self, ReplayError> {
        let summary = replay::Summary::<GameHeader>::read::<Cinderkeep>(open_file(path)?)?;
        let replay::Summary { about: game_header, duration, is_complete, .. } = summary;
        let map = Map::clean_name(&game_header.map);
        let started =
            UNIX_EPOCH.checked_add(Duration::from_millis(game_header.started_ms)).unwrap_or(UNIX_EPOCH);
        let (path, mode) = (path.to_owned(), game_header.rules.mode);
        Ok(Self { path, map, mode, started, duration, is_complete })
    }
}

/// What a folder holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReplayList {
    /// The newest first.
    pub replays: Vec<ReplaySummary>,
    /// The files that are named as replays and that this build cannot read, in the order of their names.
    pub unreadable: Vec<OpenError>,
}

/// The replays in `dir`, without reading them whole.
pub fn list(dir: &Path) -> ReplayList {
    let paths = std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut listing = ReplayList::default();
    for path in paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))) {
        match ReplaySummary::read(&path) {
            Ok(summary) => listing.replays.push(summary),
            Err(reason) => listing.unreadable.push(OpenError::new(&path, reason)),
        }
    }
    listing
        .replays
        .sort_by(|first, second| (second.started, &second.path).cmp(&(first.started, &first.path)));
    listing.unreadable.sort_by(|first, second| first.path().cmp(second.path()));
    listing
}
