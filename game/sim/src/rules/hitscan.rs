//! Hitscan weapons.

use super::damage::{DamageInfo, hurt};
use super::line_of_fire::{first_enemy, first_prop};
use super::weapons::Mechanism;
use super::{Context, Few, props};
use crate::state::OpenShots;
use crate::tuning::props::SHOT_TILES_PER_S_PER_DAMAGE;
use crate::{Cause, HitReport, HitscanHit, PlayerCharacter, Prop, Shot, WeaponKind};
use cinderkeep_engine::{Angle, PlayerId, Ray, Ref, Vec2};

/// Fires the [rays](crate::tuning::weapons::Rays) of a weapon's tuning.
pub(super) struct Hitscan;

impl Mechanism for Hitscan {
    fn fire(&self, context: &mut Context<'_>, shooter: &PlayerCharacter) -> Shot {
        let TraceResult { rays, hits, prop_hits } = trace(context, shooter);
        let (weapon, origin) = (shooter.weapon.kind, shooter.muzzle());
        for (prop, way, offset) in prop_hits {
            let impulse = way * f32::from(weapon.tuning().damage) * SHOT_TILES_PER_S_PER_DAMAGE;
            props::strike(context, shooter.owner, prop, impulse, offset);
        }
        let distance = |hit: &&HitscanHit| origin.distance_squared(hit.point.into());
        let nearest =
            hits.iter().min_by(|first, second| distance(first).total_cmp(&distance(second))).copied();
        let stop = nearest.filter(|_| rays.len() == 1 && !weapon.pierces()).map(|hit| hit.point.into());
        let end = stop.or(rays.get(rays.len() / 2).map(|ray| ray.point_at(ray.length))).unwrap_or(origin);
        if context.game().has_reported_hits() && nearest.is_some() {
            // Only an RPC that is too large fails, and no shot hits that many characters.
            let _ = context.call(&HitReport { tick: context.tick(), hits: hits.into_vec() });
        }
        Shot { shooter: shooter.owner, weapon, origin, end, target: nearest.map(|hit| hit.target) }
    }
}

/// Deals the damage of this tick's shots.
///
/// It traces again instead of reading an event for each hit. Such events would put a client's predicted
/// ids out of step whenever it predicted one pellet more or fewer.
pub(super) fn deal_damage(context: &mut Context<'_>) {
    let shots: Few<Shot> = context.events().filter(|shot: &Shot| shot.target.is_some()).collect();
    for Shot { shooter, weapon, origin, .. } in shots {
        let character = context.world().owned_by::<PlayerCharacter>(shooter).map(|(_, it)| it.clone());
        if let Some(character) = character.filter(|_| !reports_hits(context, shooter)) {
            let hits = trace(context, &character).hits;
            apply_hits(context, (shooter, weapon, origin), &hits);
        }
    }
}

/// Whether `player`'s hits count only when reported.
fn reports_hits(context: &Context<'_>, player: PlayerId) -> bool {
    context.world().owned_by::<OpenShots>(player).is_some()
}

struct TraceResult {
    /// Each ends at the wall or prop that stops it.
    rays: Few<Ray>,
    hits: Few<HitscanHit>,
    /// Each prop that was hit, the ray's direction, and the hit's offset from the prop's centre.
    prop_hits: Few<(Ref<Prop>, Vec2, Vec2)>,
}

/// The point that this tick's shot goes toward.
pub(super) fn aim_of(context: &Context<'_>, shooter: &PlayerCharacter) -> Vec2 {
    shooter.weapon.aim_with_spread(shooter.muzzle(), context.input(shooter.owner).aim)
}

/// Casts the weapon's rays.
fn trace(context: &mut Context<'_>, shooter: &PlayerCharacter) -> TraceResult {
    let (weapon, aim, side) = (shooter.weapon.kind, aim_of(context, shooter), (shooter.owner, shooter.team));
    let mut rays: Few<Ray> = weapon.rays(context.game().map(), shooter.muzzle(), aim).collect();
    let (mut hits, mut prop_hits) = (Few::<HitscanHit>::new(), Few::new());
    for (index, ray) in (0..).zip(&mut rays) {
        let prop = first_prop(context, shooter.owner, *ray);
        if let Some((_, hit)) = prop.filter(|_| !weapon.pierces()) {
            ray.length = hit.distance;
        }
        let before = hits.len();
        while let Some((target, point)) =
            first_enemy(context, side, *ray, |target| hits[before..].iter().all(|it| it.target != target))
        {
            hits.push(HitscanHit { ray: index, target, point: point.into() });
            if !weapon.pierces() {
                break;
            }
        }
        let reached = prop.filter(|_| weapon.pierces() || hits.len() == before);
        prop_hits.extend(reached.map(|(prop, hit)| (prop, ray.direction, hit.point - hit.shape.centre())));
    }
    TraceResult { rays, hits, prop_hits }
}

/// Damages each target once, with the sum of the shot's rays that hit it.
pub(super) fn apply_hits(
    context: &mut Context<'_>,
    (shooter, weapon, origin): (PlayerId, WeaponKind, Vec2),
    hits: &[HitscanHit],
) {
    for (index, HitscanHit { target, point, .. }) in hits.iter().enumerate() {
        let on_target = |hit: &&HitscanHit| hit.target == *target;
        if hits[..index].iter().find(on_target).is_none() {
            let rays = u8::try_from(hits.iter().filter(on_target).count()).unwrap_or(u8::MAX);
            let info = DamageInfo {
                attacker: Some(shooter),
                cause: Cause::Weapon(weapon),
                point: Vec2::from(*point),
                direction: Angle::of(Vec2::from(*point) - origin),
                damage: weapon.tuning().damage.saturating_mul(rays),
            };
            hurt(context, *target, info);
        }
    }
}
