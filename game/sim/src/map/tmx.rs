//! Reads Tiled's XML maps.

use super::sweep::snap;
use super::{Contents, Map, MapError, Tile, preflight};
use crate::{Goal, Pickup, PickupKind, PlayerCharacter, Prop, PropKind, Team, terms::choose, tuning::pickup};
use cinderkeep_engine::Vec2;
use std::{io, path::Path};
use tiled::{Layer, LayerTile, LayerType, Object, ObjectShape, Orientation, PropertyValue, TileLayer};

const PATH: &str = "map.tmx";
const MAX_SIDE_TILES: u32 = 1024;
const MAX_OF_A_CLASS: usize = 1024;
const MIN_GOAL_TILES: f32 = 2.0;

impl Map {
    /// Reads a finite, orthogonal Tiled map with CSV layers and embedded tilesets.
    ///
    /// Tile layers named `solid`, `platforms` and `hazards` collide, whichever tiles they hold and
    /// however those are flipped. A hazard is spikes if its tile's class is `spikes`, and else lava.
    /// An object of class `spawn` marks where a new character's feet are, and one of class `pickup`
    /// the floor under a pickup of the kind that its name gives. A `prop` is placed and named likewise,
    /// and a `goal` is a rectangle named after its side.
    ///
    /// # Errors
    /// If the text is no such map, has no spawn point, or has a misplaced or misnamed object.
    pub fn from_tmx(name: &str, tmx: &str) -> Result<Self, MapError> {
        read(name, tmx).map_err(|problem| MapError::Unplayable {
            name: name.to_owned(),
            // Parsers quote the file, which may hold anything.
            problems: vec![problem.replace(char::is_control, " ")],
        })
    }

    /// The map in a file that Tiled saved.
    ///
    /// # Errors
    /// If it cannot be read or played.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, MapError> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path).map_err(|error| MapError::Unplayable {
            name: path.display().to_string(),
            problems: vec![error.to_string()],
        })?;
        Self::from_tmx(&path.file_stem().unwrap_or_default().to_string_lossy(), &text)
    }
}

struct Draft {
    width: i32,
    tiles: Vec<Tile>,
    spawns: Vec<Vec2>,
    pickups: Vec<Pickup>,
    props: Vec<Prop>,
    goals: Vec<Goal>,
    properties: std::collections::BTreeMap<String, String>,
}

impl Draft {
    fn add_layer(&mut self, layer: Layer<'_>) -> Result<(), String> {
        match layer.layer_type() {
            LayerType::Tiles(tiles) => match layer.name.as_str() {
                "solid" => self.paint(&tiles, |_| Tile::Solid),
                "platforms" => self.paint(&tiles, |_| Tile::Platform),
                "hazards" => self.paint(&tiles, |tile| match class_of_tile(tile).as_deref() {
                    Some("spikes") => Tile::Spikes,
                    _ => Tile::Lava,
                }),
                _ => {}
            },
            LayerType::Objects(objects) => {
                objects.objects().try_for_each(|object| self.add_object(&object))?
            }
            LayerType::Group(group) => group.layers().try_for_each(|layer| self.add_layer(layer))?,
            LayerType::Image(_) => {}
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object<'_>) -> Result<(), String> {
        let tile_size = Vec2::new(object.map().tile_width as f32, object.map().tile_height as f32);
        let above_floor = |tiles: f32| snap(bottom_centre(object) / tile_size - Vec2::Y * tiles);
        let class = class_of(object);
        let fault = |what: String| format!("the {class} {} {what}", near(above_floor(0.75)));
        let misnamed = |advice: String| fault(format!("is named {:?}: {advice}", object.name));
        match class.as_str() {
            "spawn" => self.spawns.push(above_floor(PlayerCharacter::HALF_SIZE.y)),
            "pickup" => {
                let kind = choose(&object.name, PickupKind::all()).map_err(misnamed)?;
                self.pickups.push(Pickup {
                    kind,
                    position: above_floor(pickup::HEIGHT_TILES),
                    returns_at: None,
                });
            }
            "prop" => {
                let kind = if choose(&object.name, ["crate", "orb"]).map_err(misnamed)? == "orb" {
                    PropKind::Orb
                } else {
                    PropKind::Crate
                };
                self.props.push(Prop::new(kind, above_floor(kind.half_size())));
            }
            "goal" => {
                let team = choose(&object.name, Team::SIDES).map_err(misnamed)?;
                let size = match object.shape {
                    ObjectShape::Rect { width, height } => Vec2::new(width, height) / tile_size,
                    _ => Vec2::ZERO,
                };
                // A smaller one could be crossed between two ticks.
                if !size.cmpge(Vec2::splat(MIN_GOAL_TILES)).all() {
                    return Err(fault(format!(
                        "must be a rectangle of at least {MIN_GOAL_TILES} tiles each way"
                    )));
                }
                let min = above_floor(size.y) - Vec2::X * size.x / 2.0;
                self.goals.push(Goal { team, min, max: min + size });
            }
            _ => {}
        }
        match [self.pickups.len(), self.props.len(), self.goals.len()]
            .into_iter()
            .any(|count| count > MAX_OF_A_CLASS)
        {
            true => Err(format!("it has more than {MAX_OF_A_CLASS} objects of class {class:?}")),
            false => Ok(()),
        }
    }

    /// Where layers overlap, solid wins.
    fn paint(&mut self, layer: &TileLayer<'_>, meaning: impl Fn(LayerTile<'_>) -> Tile) {
        for (index, cell) in (0..).zip(&mut self.tiles) {
            if let Some(tile) =
                layer.get_tile(index % self.width, index / self.width).filter(|_| *cell != Tile::Solid)
            {
                *cell = meaning(tile);
            }
        }
    }
}

impl Map {
    fn check_objects(&self) -> Result<(), String> {
        let size = Vec2::new(self.width as f32, self.height as f32);
        let is_clear = |centre: Vec2, half_size: Vec2, of: &[Tile]| {
            let inside = centre.cmpgt(Vec2::ZERO).all() && centre.cmplt(size).all();
            inside && !of.iter().any(|tile| self.overlaps(centre, half_size, *tile))
        };
        let fits = |spawn: Vec2| {
            is_clear(spawn, PlayerCharacter::HALF_SIZE, &[Tile::Solid, Tile::Spikes, Tile::Lava])
        };
        if let Some(at) = self.spawns().iter().find(|spawn| !fits(**spawn)) {
            Err(format!("the spawn point {} is in a wall or a hazard", near(*at)))
        } else if let Some(it) =
            self.pickups().iter().find(|it| !is_clear(it.position, Vec2::splat(0.125), &[Tile::Solid]))
        {
            Err(format!("the pickup {} is in a wall", near(it.position)))
        } else if let Some(it) =
            self.props().iter().find(|it| !is_clear(it.home, Vec2::splat(0.25), &[Tile::Solid]))
        {
            Err(format!("the prop {} is in a wall", near(it.home)))
        } else if let Some(it) =
            self.props().iter().find(|it| self.goals().iter().any(|goal| goal.contains(it.home)))
        {
            Err(format!("the prop {} is in a goal", near(it.home)))
        } else if self.spawns().is_empty() {
            Err("it has no object of class \"spawn\"".to_owned())
        } else {
            Ok(())
        }
    }
}

fn near(place: Vec2) -> String {
    format!("near tile ({:.0}, {:.0})", place.x, place.y)
}

fn read(name: &str, tmx: &str) -> Result<Map, String> {
    preflight::check(tmx)?;
    let source = tiled::Loader::with_reader(OneFile(tmx)).load_tmx_map(PATH).map_err(|it| it.to_string())?;
    if source.orientation != Orientation::Orthogonal {
        return Err("it is not orthogonal".to_owned());
    }
    if ![source.width, source.height].iter().all(|side| (1..=MAX_SIDE_TILES).contains(side)) {
        return Err(format!("its sides must be from 1 to {MAX_SIDE_TILES} tiles"));
    }
    let mut map = Draft {
        width: source.width as i32,
        tiles: vec![Tile::Empty; (source.width * source.height) as usize],
        spawns: Vec::new(),
        pickups: Vec::new(),
        props: Vec::new(),
        goals: Vec::new(),
        properties: source
            .properties
            .iter()
            .filter_map(|(name, value)| match value {
                PropertyValue::StringValue(text) => Some((name.clone(), text.clone())),
                _ => None,
            })
            .collect(),
    };
    source.layers().try_for_each(|layer| map.add_layer(layer))?;
    let Draft { width, tiles, spawns, pickups, props, goals, properties } = map;
    let map = Map::bare(name, width, source.height as i32, tiles, false).holding(Contents {
        spawns,
        pickups,
        props,
        goals,
        properties,
        art: None,
    });
    map.check_objects()?;
    map.packed()
}

/// In Tiled an object with no class has its tile's, which the `tiled` crate leaves to its users.
fn class_of(object: &Object<'_>) -> String {
    let tile_class = || Some(object.get_tile()?.get_tile()?.user_type.clone());
    if object.user_type.is_empty() { tile_class().unwrap_or_default() } else { object.user_type.clone() }
}

fn class_of_tile(tile: LayerTile<'_>) -> Option<String> {
    Some(tile.get_tile()?.user_type.clone())
}

/// In pixels. A tile object's origin is its bottom left corner, and another's its top left.
fn bottom_centre(object: &Object<'_>) -> Vec2 {
    let offset = match object.shape {
        ObjectShape::Rect { width, .. } if object.tile_data().is_some() => Vec2::new(width / 2.0, 0.0),
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => Vec2::new(width / 2.0, height),
        _ => Vec2::ZERO,
    };
    Vec2::new(object.x, object.y) + offset
}

/// Gives the loader the map's text, and no way to the file system.
struct OneFile<'a>(&'a str);

impl<'a> tiled::ResourceReader for OneFile<'a> {
    type Resource = &'a [u8];
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<&'a [u8]> {
        if path == Path::new(PATH) { Ok(self.0.as_bytes()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}
