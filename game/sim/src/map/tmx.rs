//! Reads Tiled's XML maps.

use super::sweep::snap;
use super::{Map, MapError, Tile, preflight};
use crate::PlayerCharacter;
use cinderkeep_engine::Vec2;
use std::{io, path::Path};
use tiled::{Layer, LayerType, Object, ObjectShape, Orientation, TileLayer};

const PATH: &str = "map.tmx";
const MAX_SIDE_TILES: u32 = 1024;

impl Map {
    /// Reads a finite, orthogonal Tiled map with CSV layers and embedded tilesets.
    ///
    /// Tile layers named `solid`, `platforms` and `hazards` collide, whichever tiles they hold and
    /// however those are flipped. An object of class `spawn` marks where a new character's feet are.
    ///
    /// # Errors
    /// If the text is no such map, or has no spawn point, or one where a character does not fit.
    pub fn from_tmx(name: &str, tmx: &str) -> Result<Self, MapError> {
        read(name, tmx).map_err(|problem| MapError::Unplayable {
            name: name.to_owned(),
            // Parsers quote the file, which may hold anything.
            problem: problem.replace(char::is_control, " "),
        })
    }

    fn add_layer(&mut self, layer: Layer<'_>) {
        match layer.layer_type() {
            LayerType::Tiles(tiles) => match layer.name.as_str() {
                "solid" => self.paint(&tiles, Tile::Solid),
                "platforms" => self.paint(&tiles, Tile::Platform),
                "hazards" => self.paint(&tiles, Tile::Hazard),
                _ => {}
            },
            LayerType::Objects(objects) => {
                let tile_size = Vec2::new(layer.map().tile_width as f32, layer.map().tile_height as f32);
                let feet = objects.objects().filter(is_spawn).map(|it| bottom_centre(&it) / tile_size);
                self.spawns.extend(feet.map(|feet| snap(feet - Vec2::Y * PlayerCharacter::HALF_SIZE.y)));
            }
            LayerType::Group(group) => group.layers().for_each(|layer| self.add_layer(layer)),
            LayerType::Image(_) => {}
        }
    }

    /// Where layers overlap, solid wins.
    fn paint(&mut self, layer: &TileLayer<'_>, tile: Tile) {
        for (index, cell) in (0..).zip(&mut self.tiles) {
            if *cell != Tile::Solid && layer.get_tile(index % self.width, index / self.width).is_some() {
                *cell = tile;
            }
        }
    }

    fn check_spawns(&self) -> Result<(), String> {
        let size = Vec2::new(self.width as f32, self.height as f32);
        let fits = |spawn: Vec2| {
            let inside = spawn.cmpgt(Vec2::ZERO).all() && spawn.cmplt(size).all();
            let touches = |tile| self.overlaps(spawn, PlayerCharacter::HALF_SIZE, tile);
            inside && !touches(Tile::Solid) && !touches(Tile::Hazard)
        };
        match self.spawns.iter().find(|spawn| !fits(**spawn)) {
            Some(at) => {
                Err(format!("the spawn point near tile ({:.0}, {:.0}) is in a wall or a hazard", at.x, at.y))
            }
            None if self.spawns.is_empty() => Err("it has no object of class \"spawn\"".to_owned()),
            None => Ok(()),
        }
    }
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
    let mut map = Map {
        name: name.to_owned(),
        width: source.width as i32,
        height: source.height as i32,
        tiles: vec![Tile::Empty; (source.width * source.height) as usize],
        spawns: Vec::new(),
    };
    source.layers().for_each(|layer| map.add_layer(layer));
    map.check_spawns()?;
    Ok(map)
}

/// In Tiled an object with no class has its tile's, which the `tiled` crate leaves to its users.
fn is_spawn(object: &Object<'_>) -> bool {
    let tile_class = || Some(object.get_tile()?.get_tile()?.user_type.clone());
    object.user_type == "spawn" || object.user_type.is_empty() && tile_class().as_deref() == Some("spawn")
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
