//! Weapons that hit at once, along rays.

use super::damage::{Blow, hurt};
use super::line_of_fire::{first_enemy, first_prop};
use super::weapons::Mechanism;
use super::{Context, Few, props, reports::reports_hits};
use crate::tuning::props::SHOT_TILES_PER_S_PER_DAMAGE;
use crate::{Cause, Cinderkeep, HitReport, PlayerCharacter, Prop, Shot, Strike, WeaponKind};
use cinderkeep_engine::{Angle, Behaviour, PlayerId, Ray, Ref, Vec2};

/// Fires the [rays](crate::tuning::weapons::Rays) of a weapon's tuning.
pub(super) struct Hitscan;

impl Mechanism for Hitscan {
    fn fire(&self, context: &mut Context<'_>, shooter: &PlayerCharacter) -> Shot {
        let Traced { rays, strikes, knocks } = trace(context, shooter);
        let (weapon, origin) = (shooter.weapon.kind, shooter.muzzle());
        for (prop, way, offset) in knocks {
            let impulse = way * f32::from(weapon.tuning().damage) * SHOT_TILES_PER_S_PER_DAMAGE;
            props::strike(context, shooter.owner, prop, impulse, offset);
        }
        let distance = |strike: &&Strike| origin.distance_squared(strike.point.into());
        let nearest =
            strikes.iter().min_by(|first, second| distance(first).total_cmp(&distance(second))).copied();
        let stop = nearest.filter(|_| rays.len() == 1 && !weapon.pierces()).map(|strike| strike.point.into());
        let end = stop.or(rays.get(rays.len() / 2).map(|ray| ray.point_at(ray.length))).unwrap_or(origin);
        if context.game().has_reported_hits() && nearest.is_some() {
            // Only a call that is too large fails, and no line holds that many characters.
            let _ = context.call(&HitReport { tick: context.tick(), strikes: strikes.into_vec() });
        }
        Shot { shooter: shooter.owner, weapon, origin, end, target: nearest.map(|strike| strike.target) }
    }
}

/// Deals the damage of this tick's shots.
pub(super) struct Strikes;

impl Behaviour<Cinderkeep> for Strikes {
    // After every weapon has fired, so that a lower id wins no duel: both shots of a tick land.
    type Object = ();

    // It traces again because an event for each strike would put a client's ids off whenever it
    // sees a pellet more or fewer hit.
    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let shots: Few<Shot> = context.events().filter(|shot: &Shot| shot.target.is_some()).collect();
        for Shot { shooter, weapon, origin, .. } in shots {
            let character = context.world().owned_by::<PlayerCharacter>(shooter).map(|(_, it)| it.clone());
            if let Some(character) = character.filter(|_| !reports_hits(context, shooter)) {
                let Traced { strikes, .. } = trace(context, &character);
                land(context, (shooter, weapon, origin), &strikes);
            }
        }
    }
}

struct Traced {
    /// Each as far as a wall or a prop that stops it.
    rays: Few<Ray>,
    strikes: Few<Strike>,
    /// The props met, with the ray's direction and how far off centre.
    knocks: Few<(Ref<Prop>, Vec2, Vec2)>,
}

/// The rays toward this tick's aim, and what they meet.
fn trace(context: &mut Context<'_>, shooter: &PlayerCharacter) -> Traced {
    let (weapon, aim, side) =
        (shooter.weapon.kind, context.input(shooter.owner).aim, (shooter.owner, shooter.team));
    let mut rays: Few<Ray> = weapon.rays(context.game().map(), shooter.muzzle(), aim).collect();
    let (mut strikes, mut knocks) = (Few::<Strike>::new(), Few::new());
    for (index, ray) in (0..).zip(&mut rays) {
        let prop = first_prop(context, shooter.owner, *ray);
        if let Some((_, hit)) = prop.filter(|_| !weapon.pierces()) {
            ray.length = hit.distance;
        }
        let before = strikes.len();
        while let Some((target, point)) =
            first_enemy(context, side, *ray, |target| strikes[before..].iter().all(|it| it.target != target))
        {
            strikes.push(Strike { ray: index, target, point: point.into() });
            if !weapon.pierces() {
                break;
            }
        }
        let reached = prop.filter(|_| weapon.pierces() || strikes.len() == before);
        knocks.extend(reached.map(|(prop, hit)| (prop, ray.direction, hit.point - hit.shape.centre())));
    }
    Traced { rays, strikes, knocks }
}

/// Hurts each target once, by all the rays of one shot that met it.
pub(super) fn land(
    context: &mut Context<'_>,
    (shooter, weapon, origin): (PlayerId, WeaponKind, Vec2),
    strikes: &[Strike],
) {
    for (index, Strike { target, point, .. }) in strikes.iter().enumerate() {
        let on_target = |strike: &&Strike| strike.target == *target;
        if strikes[..index].iter().find(on_target).is_none() {
            let rays = u8::try_from(strikes.iter().filter(on_target).count()).unwrap_or(u8::MAX);
            let blow = Blow {
                attacker: Some(shooter),
                cause: Cause::Weapon(weapon),
                point: Vec2::from(*point),
                direction: Angle::of(Vec2::from(*point) - origin),
                damage: weapon.tuning().damage.saturating_mul(rays),
            };
            hurt(context, *target, blow);
        }
    }
}
