//! Grabbing, carrying and throwing props.

use super::{Context, Few, controls, ids_where};
use crate::tuning::{physics::GRAVITY_TILES_PER_S2, props::*};
use crate::{Cinderkeep, PlayerCharacter, Prop, Reach};
use cinderkeep_engine::{Behaviour, PlayerId, Ref, Vec2};

/// How many past positions of a moving prop are tested for a catch.
const ARC_STEPS: u8 = 8;

pub(super) struct Carrying;

impl Behaviour<Cinderkeep> for Carrying {
    // One pass for all players, so that the nearest wins a simultaneous grab, whatever the order of ids.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        if context.world().iter::<Prop>().next().is_none() {
            return;
        }
        let (mut grabs, mut throws) = (Few::new(), Few::new());
        for (_, character) in context.world().iter::<PlayerCharacter>() {
            let input = controls(context, character.owner);
            if !input.grab.pressed || character.has_fallen_out(context.game().map()) {
                continue;
            }
            if let Some((prop, _)) = Prop::held_by(context.world(), character.owner) {
                throws.push((prop, character.owner, (input.aim - character.muzzle()).normalize_or(Vec2::X)));
            } else {
                grabs.extend(input.reach_for.and_then(|reach| grab(context, character, reach)));
            }
        }
        let (now, fresh_until) = (context.tick(), context.after(FRESH_S));
        grabs.sort_by(|first, second| first.0.total_cmp(&second.0));
        for (_, player, Reach { prop, sequence }) in grabs {
            if let Some(prop) = context.get_mut(prop)
                && prop.custody.take(player, sequence, now)
            {
                prop.motion.wake();
            }
        }
        let (hurts_until, fuse_ends) = (context.after(HURTS_S), context.after(keg::THROWN_FUSE_S));
        for (prop, thrower, way) in throws {
            let character = context.world().owned_by::<PlayerCharacter>(thrower).map(|(id, _)| id);
            character.and_then(|id| context.get_mut(id)).into_iter().for_each(|it| it.end_protection(now));
            let Some(prop) = context.get_mut(prop) else { continue };
            (prop.thrower, prop.thrown_until, prop.hurts_until) = (Some(thrower), fresh_until, hurts_until);
            prop.light(thrower, fuse_ends);
            prop.custody.release(now);
            (prop.motion.velocity, prop.motion.spin) =
                (way * THROW_TILES_PER_S, way.x * THROW_SPIN_RADIANS_PER_S);
            prop.fresh_until = fresh_until;
        }
        for prop in ids_where(context, |it: &Prop| it.custody.holder().is_some()) {
            if context.simulates(prop) {
                carry(context, prop);
            }
        }
    }
}

/// Validates a grab, and returns its distance. The player saw a moving prop some time ago, so the prop's
/// recent positions count too.
fn grab(context: &Context<'_>, character: &PlayerCharacter, reach: Reach) -> Option<(f32, PlayerId, Reach)> {
    let (motion, hands) = (context.world().get(reach.prop)?.motion, character.muzzle());
    let (slack, lag_s) =
        if motion.asleep { (RESTING_SLACK_TILES, 0.0) } else { (MOVING_SLACK_TILES, CATCH_LAG_S) };
    let was_in_reach = (0..=ARC_STEPS).any(|step| {
        let ago_s = lag_s * f32::from(step) / f32::from(ARC_STEPS);
        let was_at =
            motion.position - (motion.velocity - Vec2::Y * GRAVITY_TILES_PER_S2 * ago_s / 2.0) * ago_s;
        was_at.distance(hands) <= REACH_TILES + slack
    });
    let is_open = context.game().map().is_clear_between(hands, motion.position);
    (was_in_reach && is_open).then_some((motion.position.distance(hands), character.owner, reach))
}

/// Pulls a held prop toward its position in front of the holder. Drops it if they are dead or a wall is in between.
fn carry(context: &mut Context<'_>, id: Ref<Prop>) {
    let Some(&Prop { motion, custody, .. }) = context.world().get(id) else { return };
    let holder = custody.holder().and_then(|owner| context.world().owned_by::<PlayerCharacter>(owner));
    let velocity = holder.and_then(|(_, holder)| {
        let (hands, map) = (holder.muzzle(), context.game().map());
        let is_parted =
            hands.distance(motion.position) > LEASH_TILES && !map.is_clear_between(hands, motion.position);
        let gap = hands + holder.aim.direction() * CARRY_TILES - motion.position;
        // The holder has already moved in this tick, so `gap` includes that step.
        let own_step = holder.velocity * context.dt();
        (!is_parted).then(|| holder.velocity + (gap - own_step) / (CARRY_LAG_S + context.dt()))
    });
    let (now, dt) = (context.tick(), context.dt());
    let Some(prop) = context.get_mut(id) else { return };
    match velocity {
        Some(velocity) => {
            prop.motion.velocity = velocity.clamp_length_max(CARRY_TILES_PER_S);
            prop.motion.spin *= CARRY_LAG_S / (CARRY_LAG_S + dt);
        }
        None => prop.custody.release(now),
    }
}
