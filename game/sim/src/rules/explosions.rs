//! What the blasts of firebombs and kegs do.

use super::damage::{DamageInfo, hurt};
use super::{Context, Few, props};
use crate::tuning::props::{BLAST_TILES_PER_S, keg};
use crate::tuning::weapons::{FIREBOMB, firebomb::*, is_in_range};
use crate::{Blast, Cause, Cinderkeep, KegBlast, PlayerCharacter, Prop, Team, WeaponKind};
use cinderkeep_engine::{Angle, Behaviour, PlayerId, Ref, Vec2};

#[derive(Clone, Copy)]
struct Explosion {
    owner: PlayerId,
    team: Team,
    position: Vec2,
    /// What its range is measured from.
    origin: Vec2,
    /// The character that it burst on.
    target: Option<Ref<PlayerCharacter>>,
    cause: Cause,
    damage: u8,
    /// Its radius, in those of a firebomb's.
    scale: f32,
}

impl Explosion {
    fn all_of_this_tick(context: &Context<'_>) -> Few<Self> {
        let bombs = context.events().map(|Blast { owner, team, origin, position, target, .. }| {
            let (cause, damage) = (Cause::Weapon(WeaponKind::Firebomb), FIREBOMB.damage);
            Self { owner, team, position, origin, target, cause, damage, scale: 1.0 }
        });
        let kegs = context.events().map(|KegBlast { owner, team, position }| {
            let (cause, damage, scale) = (Cause::Keg, keg::DAMAGE, keg::BLAST_SCALE);
            Self { owner, team, position, origin: position, target: None, cause, damage, scale }
        });
        bombs.chain(kegs).collect()
    }

    /// Its falloff: at most 1, and `None` out of range.
    fn strength_at(&self, distance: f32) -> Option<f32> {
        let distance = distance / self.scale;
        let faded = ((distance - FULL_DAMAGE_TILES) / (BLAST_TILES - FULL_DAMAGE_TILES)).max(0.0);
        (distance < BLAST_TILES).then_some(1.0 - faded * (1.0 - EDGE_STRENGTH))
    }

    /// The characters that it affects: its owner and the enemies in range, unless protected.
    fn victims(&self, context: &Context<'_>) -> Few<Victim> {
        let (map, now) = (context.game().map(), context.tick());
        let reach = |(character, it): (Ref<PlayerCharacter>, &PlayerCharacter)| {
            // With lag compensation the target has moved on from where the bomb met it.
            let is_direct = self.target == Some(character);
            let distance =
                if is_direct { 0.0 } else { it.nearest_point(self.position).distance(self.position) };
            let in_range = is_direct || is_in_range(self.origin, it.nearest_point(self.origin));
            let concerned = it.owner == self.owner || it.opposes(self.owner, self.team) && in_range;
            let strength = self.strength_at(distance).filter(|_| concerned && !it.is_protected(now))?;
            let head = it.position - Vec2::Y * PlayerCharacter::HALF_SIZE.y / 2.0;
            let exposed =
                [it.position, head].into_iter().any(|part| map.is_clear_between(self.position, part));
            // From the blast to the head, so that one at the side lifts a little too.
            let away = (head - self.position).normalize_or(Vec2::NEG_Y);
            (is_direct || exposed).then_some(Victim { character, away, strength })
        };
        context.world().iter().filter_map(reach).collect()
    }

    fn scatter_props(&self, context: &mut Context<'_>) {
        let reach = |(id, prop): (Ref<Prop>, &Prop)| {
            let way = prop.motion.position - self.position;
            let strength = self.strength_at(way.length() - prop.kind.half_size())?;
            // Biased upward, or the floor would absorb most of the impulse.
            let away = (way.normalize_or_zero() - Vec2::Y * 0.5).normalize_or(Vec2::NEG_Y);
            let is_exposed = context.game().map().is_clear_between(self.position, prop.motion.position);
            is_exposed.then(|| (id, away * strength * BLAST_TILES_PER_S, -way.clamp_length_max(0.125)))
        };
        for (prop, impulse, offset) in context.world().iter().filter_map(reach).collect::<Few<_>>() {
            props::strike(context, self.owner, prop, impulse, offset);
        }
    }
}

struct Victim {
    character: Ref<PlayerCharacter>,
    away: Vec2,
    /// Up to 1.
    strength: f32,
}

/// Throws characters and props. It is predicted, so that a rocket jump shows no delay.
pub(super) struct Knockback;

impl Behaviour<Cinderkeep> for Knockback {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        for explosion in Explosion::all_of_this_tick(context) {
            for Victim { character, away, strength } in explosion.victims(context) {
                let Some(character) = context.get_mut(character) else { continue };
                character.knock_back(away * strength * KNOCKBACK_TILES_PER_S);
            }
            explosion.scatter_props(context);
        }
    }
}

/// Deals splash damage.
pub(super) struct Splash;

impl Behaviour<Cinderkeep> for Splash {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        for explosion in Explosion::all_of_this_tick(context) {
            for Victim { character, away, strength } in explosion.victims(context) {
                let Some(victim) = context.world().get(character) else { continue };
                let share = if victim.owner == explosion.owner { OWN_DAMAGE_SHARE } else { 1.0 };
                let info = DamageInfo {
                    attacker: Some(explosion.owner),
                    cause: explosion.cause,
                    point: victim.nearest_point(explosion.position),
                    direction: Angle::of(away),
                    damage: (f32::from(explosion.damage) * strength * share).round() as u8,
                };
                hurt(context, character, info);
            }
        }
    }
}
