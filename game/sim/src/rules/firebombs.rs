//! Firebombs: their launch and their flight.

use super::line_of_fire::{first_enemy, first_prop};
use super::weapons::Mechanism;
use super::{Context, despawn_all};
use crate::tuning::weapons::is_in_range;
use crate::{Blast, Cinderkeep, Firebomb, PlayerCharacter, Shot};
use cinderkeep_engine::{Behaviour, Prediction, Ray, Schema};

/// The distance to a launcher's `Shot::end`, which only gives the direction.
const DIRECTION_TILES: f32 = 2.0;

pub(super) struct Launcher;

impl Mechanism for Launcher {
    fn declare(&self, schema: &mut Schema) {
        schema.object::<Firebomb>().predicted_by(Prediction::Owner).in_grid(Firebomb::area);
    }

    fn fire(&self, context: &mut Context<'_>, shooter: &PlayerCharacter) -> Shot {
        let (side, origin) = ((shooter.owner, shooter.team), shooter.muzzle());
        let aim = context.input(shooter.owner).aim;
        context.spawn(Firebomb::launch(context.game().map(), side, context.tick(), origin, aim));
        let end = origin + shooter.aim.direction() * DIRECTION_TILES;
        Shot { shooter: shooter.owner, weapon: shooter.weapon.kind, origin, end, target: None }
    }

    fn despawn_projectiles(&self, context: &mut Context<'_>) {
        despawn_all::<Firebomb>(context);
    }
}

/// Bursts each bomb at the first enemy or prop on its arc, or at the arc's end.
pub(super) struct Firebombs;

impl Behaviour<Cinderkeep> for Firebombs {
    type Object = Firebomb;

    fn tick(&self, context: &mut Context<'_>, this: &mut Firebomb) {
        let Firebomb { owner, team, launched, origin, .. } = *this;
        let age_s = context.tick().since(launched) as f32 * context.dt();
        let (ray, to) = (this.step_at(context.tick(), context.dt()), this.position_at(age_s));
        let prop = first_prop(context, owner, ray).map(|(_, hit)| hit);
        let (ray, to) = prop.map_or((ray, to), |hit| (Ray { length: hit.distance, ..ray }, hit.point));
        let met = first_enemy(context, (owner, team), ray, |_| true)
            .filter(|(_, point)| is_in_range(origin, *point));
        if met.is_some() || prop.is_some() || age_s >= this.flight_s {
            let (bomb, position) = (context.id_of(this), met.map_or(to, |(_, point)| point));
            let target = met.map(|(target, _)| target);
            context.emit(Blast { owner, team, bomb, origin, position, target });
            context.despawn(bomb);
        }
    }
}
