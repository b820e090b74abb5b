//! The tile grid that a match is played on.

mod error;
mod preflight;
mod raycast;
mod sweep;
mod tmx;

pub use error::MapError;
pub(crate) use sweep::Platforms;

use cinderkeep_engine::Vec2;
use std::hash::Hasher;

/// What fills one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// Air.
    Empty,
    /// Stops bodies and shots.
    Solid,
    /// Carries a body that comes from above, and stops nothing else.
    Platform,
    /// Burns a body that is in it.
    Hazard,
}

/// A playable map: it has a spawn point, and a character fits at each.
#[derive(Clone, Debug)]
pub struct Map {
    name: String,
    width: i32,
    height: i32,
    /// Row by row.
    tiles: Vec<Tile>,
    spawns: Vec<Vec2>,
}

impl Map {
    /// The built-in map of that name.
    ///
    /// # Errors
    /// If there is none.
    pub fn built_in(name: &str) -> Result<Self, MapError> {
        match cinderkeep_assets::MAPS.iter().find(|map| map.name == name) {
            Some(map) => Self::from_tmx(map.name, map.tmx),
            None => Err(MapError::Unknown { name: name.to_owned() }),
        }
    }

    /// What the map is called.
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

    /// The tile at a cell. All beyond the edges is solid, so nothing leaves the map.
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            self.tiles[(y * self.width + x) as usize]
        } else {
            Tile::Solid
        }
    }

    /// Where the centre of a new character may be.
    pub fn spawns(&self) -> &[Vec2] {
        &self.spawns
    }

    /// A hash of all that affects play, and not of how the file was written.
    pub fn content_hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.width.to_le_bytes());
        hasher.write(&self.height.to_le_bytes());
        for tile in &self.tiles {
            hasher.write_u8(*tile as u8);
        }
        for coordinate in self.spawns.iter().flat_map(Vec2::to_array) {
            hasher.write(&coordinate.to_le_bytes());
        }
        hasher.finish()
    }
}
