//! Turns Tiled objects into the game's.

use super::diagnostics::{Diagnostics, quoted};
use super::layers::{Layer, of_class};
use super::objects::{CLASSES, Object};
use crate::map::placement::MIN_GOAL_TILES;
use crate::map::{FlagStand, JumpPad, MapContents, Platforms, limits::OF_A_CLASS, snap};
use crate::tuning::{jump_pad, pickup};
use crate::{Goal, Map, Pickup, PickupKind, PlayerCharacter, Prop, PropKind, Team, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::{DVec2, IVec2};

/// How far into the floor a hand-placed object may be.
const SLACK_TILES: f32 = 0.25;
/// How far something that is marked on the steepest ramp must rise to stand on it.
const RAMP_LIFT_TILES: f32 = 1.25;
const EPSILON_TILES: f32 = 1.0 / 256.0;

impl Object {
    /// The cell that its feet are in, as Tiled's status bar shows it.
    pub fn cell(&self) -> IVec2 {
        (self.feet() - DVec2::Y * f64::from(EPSILON_TILES)).floor().as_ivec2()
    }

    pub fn place(&self, layer: &Layer) -> String {
        let cell = self.cell();
        let id = self.id.map_or(String::new(), |id| format!(", object {id}"));
        format!("{}{id}: the {} near tile ({}, {})", layer.place, self.class, cell.x, cell.y)
    }
}

/// `corner` is where the map begins in Tiled's coordinates.
pub(super) fn place(
    map: &Map,
    corner: DVec2,
    layers: &[Layer],
    diagnostics: &mut Diagnostics,
) -> MapContents {
    let mut placer = Placer { map, corner, contents: MapContents::default(), warning: None };
    for class in CLASSES {
        if of_class(layers, class).count() > OF_A_CLASS {
            diagnostics
                .problem(format!("it has more than {OF_A_CLASS} objects of class \"{class}\": remove some"));
            continue;
        }
        for (layer, object) in of_class(layers, class) {
            let added = placer.add(object);
            if let Some(warning) = placer.warning.take() {
                let line = || format!("{} {warning}", object.place(layer));
                diagnostics.warning_at((class, &warning), object.cell(), line);
            }
            match added {
                Err(fault) => diagnostics.problem(format_args!("{} {fault}", object.place(layer))),
                Ok(at) => {
                    if let Some(warning) = at.and_then(|at| bad_fall(map, at, class == "spawn")) {
                        let line = || format!("{} {warning}: move it over a floor", object.place(layer));
                        diagnostics.warning_at((class, warning), object.cell(), line);
                    }
                }
            }
        }
    }
    placer.contents
}

/// The warning for something that drops from `at`, unless it lands safely.
fn bad_fall(map: &Map, at: Vec2, can_be_hurt: bool) -> Option<&'static str> {
    for y in at.y as i32..=map.height() {
        let under = [at.x - SLACK_TILES, at.x + SLACK_TILES].map(|x| map.tile(x.floor() as i32, y));
        if under.iter().any(|it| matches!(it.whole(), Tile::Solid | Tile::Platform)) {
            return None;
        }
        if can_be_hurt && under != [Tile::Empty; 2] {
            return Some("drops into spikes or lava");
        }
    }
    Some("has nothing under it, and falls out")
}

fn launch_height(pad: &Object) -> Result<f32, String> {
    let Some(text) = &pad.height_property else { return Ok(jump_pad::HEIGHT_TILES) };
    let (least, most) = jump_pad::HEIGHTS_TILES.into_inner();
    let height = text.trim().parse().ok().filter(|it| (least..=most).contains(it));
    height.ok_or_else(|| {
        format!("has the height {}, which is ignored: make it from {least} to {most} tiles", quoted(text))
    })
}

struct Placer<'a> {
    map: &'a Map,
    corner: DVec2,
    contents: MapContents,
    /// About the object that was last passed to `add`.
    warning: Option<String>,
}

impl Placer<'_> {
    /// Adds the object, and returns its position if gravity acts on it.
    fn add(&mut self, object: &Object) -> Result<Option<Vec2>, String> {
        let map = self.map;
        match &*object.class {
            "spawn" => {
                // Other games name their spawn points freely.
                let team = object.choose(Team::SIDES).unwrap_or_default();
                let position =
                    self.find_position(object, PlayerCharacter::HALF_SIZE, |it| map.fits_character(it))?;
                self.contents.spawns.push(position);
                self.contents.spawn_teams.push(team);
                Ok(Some(position))
            }
            "flag" => {
                let team = object.choose(Team::SIDES)?;
                if self.contents.flag_stands.iter().any(|it| it.team == team) {
                    self.warning =
                        Some(format!("is the second for the {team} side, and is ignored: remove one"));
                    return Ok(None);
                }
                let position =
                    self.find_position(object, PlayerCharacter::HALF_SIZE, |it| map.fits_character(it))?;
                self.contents.flag_stands.push(FlagStand { position, team });
                Ok(Some(position))
            }
            "jump_pad" => {
                let height = launch_height(object).map_err(|it| self.warning = Some(it));
                let (height_tiles, half_size) =
                    (height.unwrap_or(jump_pad::HEIGHT_TILES), jump_pad::HALF_SIZE_TILES);
                let centre = self.find_position(object, half_size, |it| map.fits_pickup(it))?;
                // A pad that is placed by eye lies on the floor, where those who run by touch it.
                let on_floor = map.ground_within(centre, half_size, SLACK_TILES * 2.0, Platforms::Block);
                let position = on_floor.map_or(centre, |it| it.0) + Vec2::Y * half_size.y;
                self.contents.jump_pads.push(JumpPad { position, height_tiles });
                Ok(None)
            }
            "pickup" => {
                let kind = object.choose(PickupKind::ALL)?;
                let position =
                    self.find_position(object, Vec2::Y * pickup::HEIGHT_TILES, |it| map.fits_pickup(it))?;
                self.contents.pickups.push(Pickup { kind, position, returns_at: None });
                Ok(None)
            }
            "prop" => {
                let kind = object.choose(PropKind::ALL)?;
                let home =
                    self.find_position(object, Vec2::splat(kind.half_size()), |it| map.fits_prop(it))?;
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

    /// The centre of a box whose feet are on the object. If it does not fit there, it is lifted onto the ramp or
    /// nudged into the open cell that the object touches.
    fn find_position(
        &self,
        object: &Object,
        half_size: Vec2,
        fits: impl Fn(Vec2) -> bool,
    ) -> Result<Vec2, String> {
        let [feet, middle] = [object.feet(), object.centre].map(|it| (it - self.corner).as_vec2());
        let (exact, height) = (snap(feet - Vec2::Y * half_size), half_size.y);
        if self.map.has_shapes_in(exact, half_size.max(Vec2::splat(EPSILON_TILES)))
            && let Some(lifted) =
                self.map.clear_place(exact, half_size, Vec2::NEG_Y, RAMP_LIFT_TILES).filter(|it| fits(*it))
        {
            return Ok(lifted);
        }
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
                (true, "spawn" | "flag") => "is in a wall or a hazard: move it to open space, two tiles high",
                (true, _) => "is in a wall: move it to open space",
            }
            .to_owned()
        })
    }
}
