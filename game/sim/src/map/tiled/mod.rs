//! Reads the maps that Tiled saves. `docs/maps.md` says what they may hold.

mod artwork;
mod cells;
mod collision;
mod diagnostics;
mod document;
mod files;
mod header;
mod hidden_walls;
mod images;
mod layers;
mod lints;
mod marks;
mod objects;
mod outline;
mod placer;
mod sprites;
mod terrain;
mod tilesets;
mod unreachable;

use super::{Map, MapContents, MapError, MapSource, Tile};
use cells::Patch;
use cinderkeep_engine::glam::IVec2;
use collision::Collision;
use diagnostics::Diagnostics;
use document::Element;
use files::Files;
use header::MapHeader;
use images::Images;
use layers::{Layer, of_class};
use std::path::Path;
use tilesets::{GidTable, Tilesets};

/// What a map file holds, and all that is wrong with it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapReport {
    /// In tiles. An infinite map is as large as what is painted and placed in it.
    pub width: u32,
    /// In tiles.
    pub height: u32,
    /// The cells that are not empty, over all tile layers.
    pub tiles: usize,
    /// The cells that block, in whole or in part.
    pub solid_tiles: usize,
    /// Those of them that are ramps.
    pub ramps: usize,
    /// For each layer that collides, how it is marked.
    pub collision: Vec<String>,
    /// The objects of that class, misplaced ones too.
    pub spawns: usize,
    /// Why it cannot be played. Each line says where the problem is and how to fix it.
    pub problems: Vec<String>,
    /// What is probably not as its designer meant, but can be played.
    pub warnings: Vec<String>,
    /// The map, if there are no problems.
    pub map: Option<Map>,
    /// The grid and the objects that could be placed, even if there are problems. It is only for looking at.
    pub draft: Option<Map>,
    pub source: MapSource,
}

impl MapReport {
    /// Checks the map in a TMX or JSON file, with the tilesets, templates and images that it needs.
    ///
    /// # Errors
    /// Only if the file cannot be read, or parsed as a map at all.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, MapError> {
        let (path, mut files) = (path.as_ref(), Files::new());
        let root = files.document(path, "map").map_err(|it| unparsed(&path.to_string_lossy(), &it))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(read(&name, root, path.parent(), files, unreachable::lint))
    }

    /// `name` is for the error.
    pub fn into_map(self, name: &str) -> Result<Map, MapError> {
        self.map.ok_or_else(|| MapError::Unplayable { name: name.to_owned(), problems: self.problems })
    }
}

impl Map {
    /// The map in a TMX or JSON file that Tiled saved.
    ///
    /// # Errors
    /// With every reason why it cannot be played.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, MapError> {
        MapReport::of(&path)?.into_map(&path.as_ref().to_string_lossy())
    }

    /// The map in the text of such a file. It reads no other file, so all that it needs must be embedded. It
    /// does not check what can be reached.
    ///
    /// # Errors
    /// With every reason why it cannot be played.
    pub fn from_tmx(name: &str, text: &str) -> Result<Self, MapError> {
        let mut files = Files::new();
        let root = files.parse(text.as_bytes(), "map").map_err(|it| unparsed(name, &it))?;
        read(name, root, None, files, |_, _, _| {}).into_map(name)
    }
}

fn unparsed(name: &str, problem: &str) -> MapError {
    MapError::Unplayable { name: name.to_owned(), problems: vec![problem.replace(char::is_control, " ")] }
}

/// One map as it is being read.
struct MapReader<'a> {
    folder: Option<&'a Path>,
    files: Files,
    diagnostics: Diagnostics,
    header: MapHeader,
    tilesets: Tilesets,
    gids: GidTable,
    images: Images,
    /// Whether every tile layer could be read.
    is_grid_known: bool,
}

fn read(
    name: &str,
    root: Element,
    folder: Option<&Path>,
    mut files: Files,
    lint: fn(&Map, IVec2, &mut Diagnostics),
) -> MapReport {
    let (mut diagnostics, mut tilesets, images) =
        (Diagnostics::default(), Tilesets::default(), Images::new());
    let header = MapHeader::read(&root, &mut diagnostics);
    let gids = tilesets.read_listed(&root, folder, &mut files, &mut diagnostics);
    let mut report = MapReport { width: header.size.x, height: header.size.y, ..MapReport::default() };
    let mut reader =
        MapReader { folder, files, diagnostics, header, tilesets, gids, images, is_grid_known: true };
    let map = reader.header.is_readable.then(|| reader.map(name, root, &mut report)).flatten();
    report.draft.iter().for_each(|draft| lint(draft, report.source.corner, &mut reader.diagnostics));
    let Diagnostics { mut problems, warnings } = reader.diagnostics;
    let map =
        map.filter(|_| problems.is_empty()).and_then(|it| it.packed().map_err(|it| problems.add(it)).ok());
    let warnings = warnings.into_vec();
    let source = MapSource { files: reader.files.opened, warnings: warnings.clone(), ..report.source };
    let map = map.map(|it| Map { source: source.clone().into(), ..it });
    MapReport { problems: problems.into_vec(), warnings, map, source, ..report }
}

impl MapReader<'_> {
    /// Builds as much of the map as it can, so that one problem does not hide the next.
    fn map(&mut self, name: &str, root: Element, report: &mut MapReport) -> Option<Map> {
        let mut layers = self.layers(&root);
        self.assign_roles(&mut layers);
        drop(root);
        report.tiles = layers.iter().filter_map(Layer::patch).flat_map(Patch::painted).count();
        let collision = Collision::read(self, &layers);
        let bounds = self.bounds(&layers, &collision);
        ([report.width, report.height], report.source.corner) =
            (bounds.size().as_uvec2().to_array(), bounds.min);
        let map = self.diagnostics.at("the map", bounds.area()).map(|_| {
            let codes;
            (codes, report.collision) = collision.fit(self, &layers, bounds);
            self.terrain(name, &layers, bounds, codes)
        });
        for tile in map.iter().flat_map(Map::tiles) {
            report.solid_tiles += usize::from(tile.blocks());
            report.ramps += usize::from(matches!(tile, Tile::Partial(shape) if shape.is_ramp()));
        }
        report.spawns = of_class(&layers, "spawn").count();
        if report.spawns == 0 {
            self.diagnostics.problem(
                "it has no spawn point: put a point on a floor in an object layer, and set its Class to \"spawn\"",
            );
        }
        // A non-orthogonal grid has other coordinates, and on an empty one every object would be outside.
        let placed = map.as_ref().filter(|it| self.header.is_orthogonal && !it.codes.is_empty());
        let contents =
            placed.map(|map| placer::place(map, bounds.min.as_dvec2(), &layers, &mut self.diagnostics));
        if contents.is_none() && self.diagnostics.problems.is_empty() {
            self.diagnostics.problem("nothing is painted in it: paint the floors and walls");
        }
        placed.into_iter().for_each(|map| self.lint_map(map, bounds, &layers));
        report.draft =
            placed.zip(contents.clone()).map(|(map, contents)| map.clone().with_contents(contents));
        let (art, properties) = (self.art(layers, bounds.min), self.header.properties.clone());
        Some(map?.with_contents(MapContents { art, properties, ..contents? }))
    }
}
