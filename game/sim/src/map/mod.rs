//! The tile grid that a match is played on.

pub mod art;
mod compression;
mod error;
mod ground;
mod identity;
mod image;
mod limits;
mod objects;
mod package;
mod placement;
mod raycast;
mod reachability;
mod sketch;
mod source;
mod surface;
mod sweep;
mod tile;
mod tiled;

pub use error::MapError;
pub(crate) use ground::{Slope, Walk, WalkEnd};
pub use objects::{FlagStand, Goal, JumpPad};
pub use reachability::Reachability;
pub use sketch::MapSketch;
pub use source::MapSource;
pub use surface::Surface;
pub(crate) use sweep::{Platforms, is_slanted, snap};
pub use tile::{Tile, TileShape};
pub use tiled::MapReport;

use crate::{Pickup, Prop, Team};
use art::Art;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::transport::AttachmentId;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::{fmt, path::Path};

/// Far enough for a character to be out of sight.
const KILL_BELOW_TILES: f32 = 3.0;
/// Farther than anyone jumps out and back.
const KILL_BESIDE_TILES: f32 = 32.0;

/// Set in the code of a solid tile that the hook cannot catch.
const UNHOOKABLE: u8 = 0x80;

/// Unless it is a [draft](MapReport::draft), it has a spawn point and a character fits at each. Clones share their data.
#[derive(Clone)]
pub struct Map {
    name: Arc<str>,
    width: i32,
    height: i32,
    /// Each cell's tile and whether it is [`UNHOOKABLE`], row by row.
    codes: Arc<[u8]>,
    /// Whether any tile is [partial](Tile::Partial). Without one, bodies need no test for ramps.
    has_shapes: bool,
    /// What lies beyond the edges.
    outside: Tile,
    contents: Arc<MapContents>,
    content_hash: u64,
    package: Arc<[u8]>,
    package_id: Arc<OnceLock<AttachmentId>>,
    is_built_in: bool,
    source: Arc<MapSource>,
}

#[derive(Clone, Default)]
struct MapContents {
    spawns: Vec<Vec2>,
    spawn_teams: Vec<Team>,
    pickups: Vec<Pickup>,
    props: Vec<Prop>,
    goals: Vec<Goal>,
    flag_stands: Vec<FlagStand>,
    /// From left to right.
    jump_pads: Vec<JumpPad>,
    properties: BTreeMap<String, String>,
    art: Option<Art>,
}

impl Map {
    /// The most that [`Map::package`] takes.
    pub const MAX_PACKAGE_BYTES: usize = limits::PACKAGE_BYTES;
    /// The built-in looks that the [property](Self::property) `look` can name.
    pub const LOOKS: [&str; 4] = ["keep", "depths", "foundry", "spire"];

    /// Truncates and filters a map name that comes from a file or a server.
    pub fn clean_name(name: &str) -> String {
        name.chars().filter(|it| is_safe_in_name(*it)).take(limits::NAME_CHARACTERS).collect()
    }

    /// A map with only its grid, which the objects are then checked against.
    fn from_grid(name: &str, width: i32, height: i32, codes: Vec<u8>, is_open: bool) -> Self {
        let name = Self::clean_name(name);
        Self {
            name: if name.trim().is_empty() { "unnamed" } else { name.trim() }.into(),
            width,
            height,
            has_shapes: codes.iter().any(|code| matches!(tile_of(*code), Tile::Partial(_))),
            codes: codes.into(),
            outside: if is_open { Tile::Empty } else { Tile::Solid },
            contents: Arc::default(),
            content_hash: 0,
            package: Arc::default(),
            package_id: Arc::default(),
            is_built_in: false,
            source: Arc::default(),
        }
    }

    fn with_contents(self, mut contents: MapContents) -> Self {
        contents.jump_pads.sort_by(|first, second| first.position.x.total_cmp(&second.position.x));
        let map = Self { contents: Arc::new(contents), ..self };
        Self { content_hash: map.hash_contents(), ..map }
    }

    /// The built-in map of that name. A process reads each once.
    ///
    /// # Errors
    /// If there is none.
    pub fn built_in(name: &str) -> Result<Self, MapError> {
        static READ: [OnceLock<Map>; cinderkeep_assets::MAPS.len()] = [const { OnceLock::new() }; _];
        let found = cinderkeep_assets::MAPS.iter().zip(&READ).find(|(map, _)| map.name == name);
        let (file, read) = found.ok_or_else(|| MapError::Unknown { name: name.to_owned() })?;
        if let Some(map) = read.get() {
            return Ok(map.clone());
        }
        let map = Self { is_built_in: true, ..Self::from_tmx(file.name, file.tmx)? };
        Ok(read.get_or_init(|| map).clone())
    }

    /// The map of the training course.
    ///
    /// # Errors
    /// Only in a faulty build.
    pub fn training() -> Result<Self, MapError> {
        Self::from_tmx(cinderkeep_assets::TRAINING_MAP.name, cinderkeep_assets::TRAINING_MAP.tmx)
    }

    /// The built-in map of that name, or else the map in that file.
    ///
    /// # Errors
    /// If it is neither, or the file cannot be played.
    pub fn find(name_or_path: impl AsRef<Path>) -> Result<Self, MapError> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let is_file = path.extension().is_some() || path.components().count() > 1 || path.is_file();
        match Self::built_in(&name) {
            Err(MapError::Unknown { .. }) if is_file => Self::open(path),
            found => found,
        }
    }

    /// Whether it ships with this release under the same name.
    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        cinderkeep_assets::MAPS.iter().map(|map| map.name)
    }

    /// What the map is called: its file's name without the ending, up to 40 characters. It is no path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In tiles.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// In tiles.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The tile at a cell. Beyond the edges is air if the map [is open](Self::is_open), and else solid.
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        self.code(x, y).map_or(self.outside, tile_of)
    }

    /// Whether the tile at a cell is one that the hook cannot catch.
    pub fn is_unhookable(&self, x: i32, y: i32) -> bool {
        self.code(x, y).is_some_and(|code| code & UNHOOKABLE != 0)
    }

    pub fn has_shapes(&self) -> bool {
        self.has_shapes
    }

    fn code(&self, x: i32, y: i32) -> Option<u8> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside.then(|| self.codes[(y * self.width + x) as usize])
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.codes.iter().copied().map(tile_of)
    }

    pub fn is_solid_at(&self, point: Vec2) -> bool {
        let cell = point.floor();
        self.tile(cell.x as i32, cell.y as i32).is_solid_at(point - cell - 0.5)
    }

    /// Whether things can leave it, since its border has a gap.
    pub fn is_open(&self) -> bool {
        self.outside == Tile::Empty
    }

    /// Whether something at `point` has fallen out, or strayed too far to either side.
    pub fn is_out_of_bounds(&self, point: Vec2) -> bool {
        let far_side = self.width as f32 + KILL_BESIDE_TILES;
        point.y > self.height as f32 + KILL_BELOW_TILES || !(-KILL_BESIDE_TILES..=far_side).contains(&point.x)
    }

    /// What the designer drew. With `None` the map has the built-in look.
    pub fn art(&self) -> Option<&Art> {
        self.contents.art.as_ref()
    }

    /// Where the centre of a new character may be.
    pub fn spawns(&self) -> &[Vec2] {
        &self.contents.spawns
    }

    /// For each of the spawn points, the side that it is meant for, if any.
    pub fn spawn_teams(&self) -> &[Team] {
        &self.contents.spawn_teams
    }

    /// The pickups, as they are at the start.
    pub fn pickups(&self) -> &[Pickup] {
        &self.contents.pickups
    }

    /// The props, as they are at the start.
    pub fn props(&self) -> &[Prop] {
        &self.contents.props
    }

    /// The goals. A side may have several.
    pub fn goals(&self) -> &[Goal] {
        &self.contents.goals
    }

    /// At most one for each side.
    pub fn flag_stands(&self) -> &[FlagStand] {
        &self.contents.flag_stands
    }

    pub fn jump_pads(&self) -> &[JumpPad] {
        &self.contents.jump_pads
    }

    /// The sides that have a goal.
    pub fn sides(&self) -> impl Iterator<Item = Team> {
        Team::SIDES.into_iter().filter(|side| self.contents.goals.iter().any(|goal| goal.team == *side))
    }

    pub fn source(&self) -> &MapSource {
        &self.source
    }

    /// The [`MapReport::warnings`] of the file that it was opened from.
    pub fn warnings(&self) -> &[String] {
        &self.source.warnings
    }

    /// A custom property that the designer gave the map, by its name in lower case.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.contents.properties.get(name).map(String::as_str)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Map({:?}, {}×{})", self.name, self.width, self.height)
    }
}

fn tile_of(code: u8) -> Tile {
    Tile::ALL[usize::from(code & !UNHOOKABLE)]
}

/// Whether a character of a name is safe in a log, a menu or a file name.
fn is_safe_in_name(character: char) -> bool {
    let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !(character.is_control() || reorders || matches!(character, '/' | '\\'))
}
