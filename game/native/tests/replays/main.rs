//! Cinderkeep's matches, recorded to files and played back.

mod fidelity;
mod fixture;
mod folder;

use cinderkeep_engine::Server;
use cinderkeep_host::{MatchSettings, RecordingSettings};
use cinderkeep_sim::Cinderkeep;
use std::path::{Path, PathBuf};

fn recorded(dir: &Path, bots: u32) -> MatchSettings {
    let record = Some(RecordingSettings { dir: dir.to_owned(), max_bytes: None });
    MatchSettings { bots, record, ..MatchSettings::default() }
}

fn run(server: &mut Server<Cinderkeep>, ticks: u32) {
    let end = server.tick() + ticks;
    while server.tick() < end {
        server.advance(server.deadline());
    }
}

/// In the order of their names.
fn files(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn size(path: &Path) -> u64 {
    std::fs::metadata(path).unwrap().len()
}
