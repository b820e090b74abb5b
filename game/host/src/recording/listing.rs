//! The replays in a folder.

use super::about::About;
use super::names::{self, EXTENSION};
use super::replay::open_file;
use cinderkeep_engine::replay;
use cinderkeep_sim::{Cinderkeep, Mode};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_MAP_CHARACTERS: usize = 40;

/// One replay in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Its file.
    pub path: PathBuf,
    /// Its map's name.
    pub map: String,
    /// What was played.
    pub mode: Mode,
    /// When it begins.
    pub started: SystemTime,
    /// How long it is.
    pub duration: Duration,
    /// Whether its recording was finished.
    pub is_complete: bool,
}

impl Summary {
    fn read(path: PathBuf) -> Option<Self> {
        let summary = replay::Summary::<About>::read::<Cinderkeep>(open_file(&path).ok()?).ok()?;
        let replay::Summary { about, duration, is_complete, .. } = summary;
        let map = about.map.chars().filter(|it| !it.is_control()).take(MAX_MAP_CHARACTERS).collect();
        Some(Self { path, map, mode: about.terms.mode, started: about.started(), duration, is_complete })
    }

    /// When it begins, such as `2026-12-25 15:24 UTC`.
    pub fn started_text(&self) -> String {
        let (date, (hour, minute, ..)) = names::calendar(names::milliseconds(self.started));
        format!("{date} {hour:02}:{minute:02} UTC")
    }
}

/// The replays in `dir`, newest first, without reading them whole. Those whose headers this build
/// cannot read are left out.
pub fn list(dir: &Path) -> Vec<Summary> {
    let paths = std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let replays = paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION)));
    let mut summaries: Vec<_> = replays.filter_map(Summary::read).collect();
    summaries.sort_by(|first, second| (second.started, &second.path).cmp(&(first.started, &first.path)));
    summaries
}
