//! Reads a replay to its end, and times opening it and seeking in it.

use crate::Progress;
use cinderkeep_engine::Watch;
use cinderkeep_native::recording::open_replay;
use cinderkeep_sim::Kill;
use serde::Serialize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const SEEKS: u32 = 200;
/// Shares no factor with [`SEEKS`], so that every place is visited, each far from the last.
const STRIDE: u32 = 77;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// The replay
    pub file: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub ticks: u32,
    /// Those that an enemy is credited with, as `match` counts them.
    pub kills: u64,
    /// False if the recording was cut off.
    pub complete: bool,
    /// Of any cause.
    pub deaths: u64,
    pub map: String,
    pub mode: String,
    pub seconds: f64,
    pub bytes: u64,
    /// As `match` gives it, unless types have changed since or hits were reported.
    pub final_hash: String,
    pub open_ms: f64,
    /// From asking for a place until its scene is ready.
    pub mean_seek_ms: f64,
    pub max_seek_ms: f64,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let began = Instant::now();
    let mut replay = open_replay(&options.file)?;
    let open_ms = began.elapsed().as_secs_f64() * 1e3;
    if let Some(damage) = replay.damage() {
        anyhow::bail!("cannot read all of {:?}: {damage}. The rest of it still plays", options.file);
    }

    let (mut counts, mut watch) = ((0, 0), Watch::<(u64, u64)>::new());
    watch.on_event(|(kills, deaths), kill: &Kill, _| {
        (*kills, *deaths) = (*kills + u64::from(kill.killer.is_some()), *deaths + 1);
    });
    for index in 0..replay.ticks() {
        let step = replay.time_of(index) - replay.position();
        watch.dispatch(replay.advance(step), &mut counts);
        if let Some(fault) = replay.fault() {
            return Err(fault.into());
        }
        progress(f64::from(index) / f64::from(replay.ticks()));
    }
    let final_hash = format!("{:016x}", replay.scene().world().hash());

    let seek = |index| {
        let (place, began) = (replay.duration() * (index * STRIDE % SEEKS) / (SEEKS - 1), Instant::now());
        replay.seek(place);
        replay.advance(Duration::ZERO);
        began.elapsed().as_secs_f64() * 1e3
    };
    let seeks_ms: Vec<f64> = (0..SEEKS).map(seek).collect();
    Ok(Report {
        ticks: replay.ticks(),
        kills: counts.0,
        complete: replay.is_complete(),
        deaths: counts.1,
        map: replay.game().map().name().to_owned(),
        mode: replay.game().rules().mode.to_string(),
        seconds: replay.duration().as_secs_f64(),
        bytes: std::fs::metadata(&options.file)?.len(),
        final_hash,
        open_ms,
        mean_seek_ms: seeks_ms.iter().sum::<f64>() / f64::from(SEEKS),
        max_seek_ms: seeks_ms.into_iter().fold(0.0, f64::max),
    })
}
