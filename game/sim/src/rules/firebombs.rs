//! Firebombs: their launch, their flight, and what their blasts do.

use super::damage::{DamageInfo, hurt};
use super::line_of_fire::{first_enemy, first_prop};
use super::weapons::Mechanism;
use super::{Context, Few, despawn_all, props};
use crate::tuning::props::BLAST_TILES_PER_S;
use crate::tuning::weapons::{FIREBOMB, RANGE_BOX_TILES, firebomb::*};
use crate::{Blast, Cause, Cinderkeep, Firebomb, PlayerCharacter, Prop, Shot, WeaponKind};
use cinderkeep_engine::{Angle, Behaviour, Prediction, Ray, Ref, Schema, Vec2};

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
        let (from, to) = (this.position_at(age_s - context.dt()), this.position_at(age_s));
        let ray = Ray::new(from, to - from, from.distance(to));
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

fn is_in_range(origin: Vec2, point: Vec2) -> bool {
    (point - origin).abs().cmple(RANGE_BOX_TILES).all()
}

/// Knocks back the characters in a blast. It is predicted, so that a rocket jump shows no delay.
pub(super) struct Knockback;

impl Behaviour<Cinderkeep> for Knockback {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        for BlastVictim { character, away, strength, .. } in blast_victims(context) {
            let Some(character) = context.get_mut(character) else { continue };
            // Cancel the fall first, or a blast from below would only slow it.
            if away.y < 0.0 {
                character.velocity.y = character.velocity.y.min(0.0);
            }
            let velocity = character.velocity + away * strength * KNOCKBACK_TILES_PER_S;
            character.velocity = velocity.clamp_length_max(MAX_FLUNG_TILES_PER_S);
            (character.flung, character.grounded) = (true, false);
        }
        for blast in context.events::<Blast>().collect::<Few<_>>() {
            scatter_props(context, blast);
        }
    }
}

fn scatter_props(context: &mut Context<'_>, blast: Blast) {
    let reach = |(id, prop): (Ref<Prop>, &Prop)| {
        let way = prop.motion.position - blast.position;
        let strength = strength_at(way.length() - prop.kind.half_size())?;
        // Biased upward, or the floor would absorb most of the impulse.
        let away = (way.normalize_or_zero() - Vec2::Y * 0.5).normalize_or(Vec2::NEG_Y);
        let is_exposed = context.game().map().is_clear_between(blast.position, prop.motion.position);
        is_exposed.then(|| (id, away * strength * BLAST_TILES_PER_S, -way.clamp_length_max(0.125)))
    };
    for (prop, impulse, offset) in context.world().iter().filter_map(reach).collect::<Few<_>>() {
        props::apply_impulse(context, blast.owner, prop, impulse, offset);
    }
}

/// A blast's falloff: at most 1, and `None` out of range.
fn strength_at(distance: f32) -> Option<f32> {
    let faded = ((distance - FULL_DAMAGE_TILES) / (BLAST_TILES - FULL_DAMAGE_TILES)).max(0.0);
    (distance < BLAST_TILES).then_some(1.0 - faded * (1.0 - EDGE_STRENGTH))
}

/// Deals splash damage.
pub(super) struct Splash;

impl Behaviour<Cinderkeep> for Splash {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        for BlastVictim { blast, character, away, strength } in blast_victims(context) {
            let Some(victim) = context.world().get(character) else { continue };
            let share = if victim.owner == blast.owner { OWN_DAMAGE_SHARE } else { 1.0 };
            let info = DamageInfo {
                attacker: Some(blast.owner),
                cause: Cause::Weapon(WeaponKind::Firebomb),
                point: victim.nearest_point(blast.position),
                direction: Angle::of(away),
                damage: (f32::from(FIREBOMB.damage) * strength * share).round() as u8,
            };
            hurt(context, character, info);
        }
    }
}

struct BlastVictim {
    blast: Blast,
    character: Ref<PlayerCharacter>,
    away: Vec2,
    /// Up to 1.
    strength: f32,
}

/// The characters that this tick's blasts affect: each blast's owner and the enemies in range, unless protected.
fn blast_victims(context: &Context<'_>) -> Few<BlastVictim> {
    let (map, now) = (context.game().map(), context.tick());
    let reach = |blast: Blast, (character, it): (Ref<PlayerCharacter>, &PlayerCharacter)| {
        let nearest = it.nearest_point(blast.position);
        // With lag compensation the target has moved on from where the bomb met it.
        let is_direct = blast.target == Some(character);
        let distance = if is_direct { 0.0 } else { nearest.distance(blast.position) };
        let in_range = is_direct || is_in_range(blast.origin, it.nearest_point(blast.origin));
        let concerned = it.owner == blast.owner || it.opposes(blast.owner, blast.team) && in_range;
        let strength = strength_at(distance).filter(|_| concerned && !it.is_protected(now))?;
        let head = it.position - Vec2::Y * PlayerCharacter::HALF_SIZE.y / 2.0;
        let exposed = [it.position, head].into_iter().any(|part| map.is_clear_between(blast.position, part));
        // From the blast to the head, so that one at the side lifts a little too.
        let away = (head - blast.position).normalize_or(Vec2::NEG_Y);
        (is_direct || exposed).then_some(BlastVictim { blast, character, away, strength })
    };
    let blasts = context.events::<Blast>();
    blasts.flat_map(|blast| context.world().iter().filter_map(move |it| reach(blast, it))).collect()
}
