//! Grabbing, carrying and throwing props.

use super::{Context, controls};
use crate::tuning::props::*;
use crate::{Cinderkeep, PlayerCharacter, Prop, Reach};
use cinderkeep_engine::{Behaviour, PlayerId, Ref, Vec2};

pub(crate) struct Carrying;

impl Behaviour<Cinderkeep> for Carrying {
    // All at once, so that the nearest of those who grab together wins, whoever joined first.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let (mut grabs, mut throws) = (Vec::new(), Vec::new());
        for (_, character) in context.world().iter::<PlayerCharacter>() {
            let input = controls(context, character.owner);
            match input.grab.pressed.then(|| Prop::held_by(context.world(), character.owner)) {
                Some(Some((prop, _))) => {
                    throws.push((prop, (input.aim - character.muzzle()).normalize_or(Vec2::X)))
                }
                Some(None) => grabs.extend(input.reach_for.and_then(|reach| grab(context, character, reach))),
                None => {}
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
        for (prop, way) in throws {
            let Some(prop) = context.get_mut(prop) else { continue };
            prop.custody.release(now);
            (prop.motion.velocity, prop.motion.spin) =
                (way * THROW_TILES_PER_S, way.x * THROW_SPIN_RADIANS_PER_S);
            prop.fresh_until = fresh_until;
        }
        let held = context
            .world()
            .iter::<Prop>()
            .filter(|(id, it)| it.custody.owner().is_some() && context.simulates(*id));
        for prop in held.map(|(id, _)| id).collect::<Vec<_>>() {
            carry(context, prop);
        }
    }
}

/// How far `character` has to reach, if it can. The player saw a moving prop a while ago, and
/// could not catch one if only its present place counted.
fn grab(context: &Context<'_>, character: &PlayerCharacter, reach: Reach) -> Option<(f32, PlayerId, Reach)> {
    let (motion, hands) = (context.world().get(reach.prop)?.motion, character.muzzle());
    let slack = if motion.asleep {
        RESTING_SLACK_TILES
    } else {
        MOVING_SLACK_TILES + motion.velocity.length() * CATCH_LAG_S
    };
    let distance = motion.position.distance(hands);
    (distance <= REACH_TILES + slack && context.game().map().is_clear_between(hands, motion.position))
        .then_some((distance, character.owner, reach))
}

/// Pulls a held prop toward its place before the holder, or drops it if they are dead or a wall has parted them.
fn carry(context: &mut Context<'_>, id: Ref<Prop>) {
    let Some(&Prop { motion, custody, .. }) = context.world().get(id) else { return };
    let holder = custody.owner().and_then(|owner| context.world().owned_by::<PlayerCharacter>(owner));
    let velocity = holder.and_then(|(_, holder)| {
        let (hands, map) = (holder.muzzle(), context.game().map());
        let is_parted =
            hands.distance(motion.position) > LEASH_TILES && !map.is_clear_between(hands, motion.position);
        let gap = hands + holder.aim.direction() * CARRY_TILES - motion.position;
        // The holder has moved for this tick already, so its speed is in the gap.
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
