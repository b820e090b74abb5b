//! The lines that a shot leaves in the air.

use crate::{DrawingTuning, Map, PlayerCharacter, Prop, Shot, Team};
use cinderkeep_engine::{Vec2, World};

/// One line of a [`Shot`], from its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracer {
    pub end: Vec2,
    /// Whether a wall or a prop ended it.
    pub met_wall: bool,
}

impl Shot {
    /// The lines to draw, none for a launcher. Pellets are not sent, but traced through `world`.
    pub fn tracers(&self, map: &Map, world: &World) -> impl Iterator<Item = Tracer> {
        let tuning = DrawingTuning::of(world);
        let (fan, body) = (tuning.rays(self.weapon), tuning.body_half_size());
        let (is_single, pierces) = fan.map_or((false, false), |fan| (fan.count == 1, fan.pierce));
        let team = world.owned_by::<PlayerCharacter>(self.shooter).map_or(Team::None, |(_, it)| it.team);
        fan.into_iter().flat_map(|fan| fan.cast(map, self.origin, self.end)).map(move |mut ray| {
            let props = world.iter::<Prop>().filter(|(_, it)| it.stops_shots_of(self.shooter) && !pierces);
            let shapes = props.map(|(_, it)| it.shape_of_size(tuning.prop_half_size(it.kind)));
            ray.length = shapes.filter_map(|shape| shape.cast(ray)).fold(ray.length, f32::min);
            let enemies = world.iter::<PlayerCharacter>().filter(|(_, it)| it.opposes(self.shooter, team));
            let stop = match is_single {
                true => self.target.filter(|_| !pierces).map(|_| self.origin.distance(self.end)),
                false => {
                    enemies.filter_map(|(_, it)| it.shape_of_size(body).cast(ray)).min_by(f32::total_cmp)
                }
            };
            let ran_out = fan.is_some_and(|fan| ray.length >= fan.range_along(ray.direction));
            let end = if is_single { self.end } else { ray.point_at(stop.unwrap_or(ray.length)) };
            Tracer { end, met_wall: stop.is_none() && !ran_out }
        })
    }
}
