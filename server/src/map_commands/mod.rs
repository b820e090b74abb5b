//! The commands for those who make maps.

mod picture;

use anyhow::{Context, bail};
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_sim::{MAP_TEMPLATE, Map, MapReport, Mode};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub fn check(file: &Path, as_json: bool, picture: Option<&Path>) -> anyhow::Result<()> {
    let MapReport {
        width,
        height,
        tiles,
        solid_tiles,
        ramps,
        collision,
        spawns,
        problems,
        warnings,
        map,
        draft,
        source,
        ..
    } = MapReport::of(file)?;
    let name = printable(&file.to_string_lossy());
    let problems: Vec<_> = problems.iter().map(|problem| format!("{name}: {problem}")).collect();
    for warning in &warnings {
        let _ = writeln!(io::stderr(), "warning: {name}: {warning}");
    }
    let mut out = io::stdout().lock();
    if as_json {
        let report = serde_json::json!({
            "width": width, "height": height, "tiles": tiles, "solid_tiles": solid_tiles,
            "ramps": ramps, "spawns": spawns, "collision": collision, "problems": problems, "warnings": warnings,
        });
        writeln!(out, "{report}")?;
    } else {
        writeln!(
            out,
            "{name}: {width}×{height}, tiles: {tiles}, solid: {solid_tiles}, spawn points: {spawns}, ramps: {ramps}"
        )?;
        collision.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        problems.iter().try_for_each(|problem| writeln!(out, "{problem}"))?;
        map.iter().try_for_each(|map| writeln!(out, "{}", summary(map)))?;
    }
    if let Some(path) = picture {
        let draft = draft.with_context(|| format!("{name} cannot be played, and has no grid to draw"))?;
        picture::save(&draft, source.corner, path)?;
        if !as_json {
            writeln!(out, "{}", picture::LEGEND)?;
        }
    }
    match problems.len() {
        0 => Ok(()),
        1 => bail!("{name} cannot be played: it has a problem"),
        _ => bail!("{name} cannot be played: it has several problems"),
    }
}

fn summary(map: &Map) -> String {
    let modes = Mode::ALL.into_iter().filter(|mode| mode.is_playable_on(map));
    format!(
        "It can be played in {}. It has {} look and {} edges, and takes {} KiB to send.",
        Vec::from_iter(modes.map(|mode| mode.to_string())).join(", "),
        if map.art().is_some_and(|it| !it.is_added) { "its own" } else { "the built-in" },
        if map.is_open() { "open" } else { "closed" },
        map.package().len().div_ceil(1024),
    )
}

pub fn write_template(dir: &Path) -> anyhow::Result<()> {
    let files = MAP_TEMPLATE.map(|(name, bytes)| (dir.join(name), bytes));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} is there already: name another folder", path.display());
    }
    fs::create_dir_all(dir).with_context(|| format!("cannot make the folder {}", dir.display()))?;
    for (path, bytes) in &files {
        let written = File::create_new(path).and_then(|mut file| file.write_all(bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(writeln!(io::stdout(), "{}", files[0].0.display())?)
}
