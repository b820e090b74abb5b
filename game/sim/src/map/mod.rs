//! The tile grid that a match is played on.

mod error;
mod preflight;
mod raycast;
mod sweep;
mod tmx;

pub use error::MapError;
pub(crate) use sweep::{Platforms, snap};

use crate::{Goal, Pickup, Prop, Team};
use cinderkeep_engine::Vec2;
use std::collections::BTreeMap;
use std::hash::Hasher;

/// What fills one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// Air.
    Empty,
    /// Stops bodies and shots.
    Solid,
    /// Stops a body or a firebomb that comes from above, and nothing else.
    Platform,
    /// Stabs a body that is in its lower part.
    Spikes,
    /// Burns a body that is in it.
    Lava,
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
    pickups: Vec<Pickup>,
    props: Vec<Prop>,
    goals: Vec<Goal>,
    properties: BTreeMap<String, String>,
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

    /// The names of the built-in maps.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        cinderkeep_assets::MAPS.iter().map(|map| map.name)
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

    /// The pickups, as they are at the start.
    pub fn pickups(&self) -> &[Pickup] {
        &self.pickups
    }

    /// The props, as they are at the start.
    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// The goals. A side may have several.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The sides that have a goal.
    pub fn sides(&self) -> impl Iterator<Item = Team> {
        Team::SIDES.into_iter().filter(|side| self.goals.iter().any(|goal| goal.team == *side))
    }

    /// A text property that the designer gave the map. None affects play.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name).map(String::as_str)
    }

    /// A hash of all that affects play, and not of how the file was written.
    pub fn content_hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.width.to_le_bytes());
        hasher.write(&self.height.to_le_bytes());
        for tile in &self.tiles {
            hasher.write_u8(*tile as u8);
        }
        for pickup in &self.pickups {
            hasher.write(pickup.kind.name().as_bytes());
        }
        let places = self.spawns.iter().chain(self.pickups.iter().map(|pickup| &pickup.position));
        self.props.iter().for_each(|prop| hasher.write_u8(prop.kind as u8));
        self.goals.iter().for_each(|goal| hasher.write_u8(goal.team as u8));
        let corners = self.goals.iter().flat_map(|goal| [&goal.min, &goal.max]);
        for coordinate in
            places.chain(self.props.iter().map(|prop| &prop.home)).chain(corners).flat_map(Vec2::to_array)
        {
            hasher.write(&coordinate.to_le_bytes());
        }
        hasher.finish()
    }
}
