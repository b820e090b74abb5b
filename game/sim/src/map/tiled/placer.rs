//! Turns Tiled objects into spawn points, pickups, props and goals.

use super::diagnostics::{Diagnostics, quoted};
use super::document::key;
use super::layers::{Layer, LayerData};
use super::objects::Object;
use crate::map::placement::MIN_GOAL_TILES;
use crate::map::{MapContents, limits::OF_A_CLASS, snap};
use crate::{Goal, Map, Pickup, PickupKind, PlayerCharacter, Prop, PropKind, Team, Tile};
use crate::{choose, tuning::pickup};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::DVec2;
use std::fmt::Display;

/// Goals come first, since props must keep out of them.
const CLASSES: [&str; 4] = ["goal", "spawn", "pickup", "prop"];
/// How far into the floor a hand-placed object may be.
const SLACK_TILES: f32 = 0.25;
const EPSILON_TILES: f32 = 1.0 / 256.0;

impl Object {
    pub fn is_gameplay(&self) -> bool {
        CLASSES.contains(&&*self.class)
    }

    fn choose<T: Display + Copy>(&self, choices: impl IntoIterator<Item = T>) -> Result<T, String> {
        let choices = Vec::from_iter(choices);
        let by = |name: &str| choose(&key(name), choices.iter().copied());
        match (by(&self.name), &self.kind) {
            (Err(_), Some(kind)) => {
                by(kind).map_err(|advice| format!("has the kind {}: {advice}", quoted(kind)))
            }
            (named, _) => named.map_err(|advice| format!("is named {}: {advice}", quoted(&self.name))),
        }
    }

    /// The cell that its feet are in, as Tiled's status bar shows it.
    fn place(&self, layer: &Layer) -> String {
        let cell = (self.feet() - DVec2::Y * f64::from(EPSILON_TILES)).floor() + 0.0;
        let id = self.id.map_or(String::new(), |id| format!(", object {id}"));
        format!("{}{id}: the {} near tile ({}, {})", layer.place, self.class, cell.x, cell.y)
    }
}

impl Layer {
    pub fn objects(&self) -> &[Object] {
        if let LayerData::Objects(objects) = &self.data { objects } else { &[] }
    }
}

pub(super) fn of_class<'a>(
    layers: &'a [Layer],
    class: &'a str,
) -> impl Iterator<Item = (&'a Layer, &'a Object)> {
    let all = layers.iter().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
    all.filter(move |(_, object)| object.class == class)
}

/// `corner` is where the map begins in Tiled's coordinates.
pub(super) fn place(
    map: &Map,
    corner: DVec2,
    layers: &[Layer],
    diagnostics: &mut Diagnostics,
) -> MapContents {
    let mut placer = Placer { map, corner, contents: MapContents::default() };
    for class in CLASSES {
        if of_class(layers, class).count() > OF_A_CLASS {
            diagnostics
                .problem(format!("it has more than {OF_A_CLASS} objects of class \"{class}\": remove some"));
            continue;
        }
        for (layer, object) in of_class(layers, class) {
            match placer.add(object) {
                Err(fault) => diagnostics.problem(format_args!("{} {fault}", object.place(layer))),
                Ok(at) => {
                    if let Some(warning) = at.and_then(|at| bad_fall(map, at, class == "spawn")) {
                        diagnostics
                            .warning(format_args!("{} {warning}: move it over a floor", object.place(layer)));
                    }
                }
            }
        }
    }
    for layer in layers {
        for object in
            layer.objects().iter().filter(|it| !it.is_gameplay() && !it.class.is_empty() && it.tile.is_none())
        {
            let advice = "is ignored: the classes are spawn, pickup, prop and goal";
            diagnostics.warning(format_args!("{} {advice}", object.place(layer)));
        }
    }
    placer.contents
}

/// The warning for something that drops from `at`, unless it lands safely.
fn bad_fall(map: &Map, at: Vec2, can_be_hurt: bool) -> Option<&'static str> {
    for y in at.y as i32..=map.height() {
        let under = [at.x - SLACK_TILES, at.x + SLACK_TILES].map(|x| map.tile(x.floor() as i32, y));
        if under.iter().any(|it| matches!(it, Tile::Solid | Tile::Platform)) {
            return None;
        }
        if can_be_hurt && under != [Tile::Empty; 2] {
            return Some("drops into spikes or lava");
        }
    }
    Some("has nothing under it, and falls out")
}

struct Placer<'a> {
    map: &'a Map,
    corner: DVec2,
    contents: MapContents,
}

impl Placer<'_> {
    /// Adds the object, and returns its position if gravity acts on it.
    fn add(&mut self, object: &Object) -> Result<Option<Vec2>, String> {
        let map = self.map;
        match &*object.class {
            "spawn" => {
                let at =
                    self.find_position(object, PlayerCharacter::HALF_SIZE.y, |it| map.fits_character(it))?;
                self.contents.spawns.push(at);
                Ok(Some(at))
            }
            "pickup" => {
                let kind = object.choose(PickupKind::ALL)?;
                let position = self.find_position(object, pickup::HEIGHT_TILES, |it| map.fits_pickup(it))?;
                self.contents.pickups.push(Pickup { kind, position, returns_at: None });
                Ok(None)
            }
            "prop" => {
                let kind =
                    if object.choose(["crate", "orb"])? == "orb" { PropKind::Orb } else { PropKind::Crate };
                let home = self.find_position(object, kind.half_size(), |it| map.fits_prop(it))?;
                if self.contents.goals.iter().any(|goal| goal.contains(home)) {
                    return Err("is in a goal: move it out".to_owned());
                }
                self.contents.props.push(Prop::new(kind, home));
                Ok(Some(home))
            }
            _ => {
                let corner =
                    |side: f64| snap((object.centre + object.half_extent * side - self.corner).as_vec2());
                let goal = Goal { team: object.choose(Team::SIDES)?, min: corner(-1.0), max: corner(1.0) };
                if !map.fits_goal(&goal) {
                    return Err(format!(
                        "must be a rectangle of at least {MIN_GOAL_TILES} tiles each way, in the map: resize or move it"
                    ));
                }
                self.contents.goals.push(goal);
                Ok(None)
            }
        }
    }

    /// The centre of something whose feet are on the object, `height` below it. If it does not fit there, it
    /// is nudged into the open cell that the object touches.
    fn find_position(
        &self,
        object: &Object,
        height: f32,
        fits: impl Fn(Vec2) -> bool,
    ) -> Result<Vec2, String> {
        let [feet, middle] = [object.feet(), object.centre].map(|it| (it - self.corner).as_vec2());
        let exact = snap(feet - Vec2::Y * height);
        let is_open = |point: &Vec2| {
            self.map.contains(*point) && self.map.tile(point.x as i32, point.y as i32) != Tile::Solid
        };
        let touched = [(1.0, -1.0), (-1.0, -1.0), (1.0, -SLACK_TILES / EPSILON_TILES - 1.0), (1.0, 1.0)]
            .map(|way| middle + Vec2::from(way) * EPSILON_TILES);
        let mut spots = touched.into_iter().filter(is_open).flat_map(|point| {
            let (cell, floor) = (point.floor(), feet.y.floor().max(point.y.floor() + 1.0));
            let rows = [exact.y, floor - height, cell.y + 1.0 - height, cell.y + height];
            rows.into_iter().flat_map(move |y| [exact.x, cell.x + 0.5].map(|x| snap(Vec2::new(x, y))))
        });
        spots.find(|spot| fits(*spot)).ok_or_else(|| {
            match (touched.iter().any(|it| self.map.contains(*it)), &*object.class) {
                (false, _) => "is outside the map: move it in",
                (true, "spawn") => "is in a wall or a hazard: move it to open space, two tiles high",
                (true, _) => "is in a wall: move it to open space",
            }
            .to_owned()
        })
    }
}
