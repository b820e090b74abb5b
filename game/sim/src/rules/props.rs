//! Moves the props, and passes authority along their collisions.

use super::Context;
use crate::physics::{self, Pusher, Solid, Toucher};
use crate::tuning::props::{FRESH_S, STEP_TILES};
use crate::{Cinderkeep, PlayerCharacter, Prop};
use cinderkeep_engine::{Behaviour, PlayerId, Ref, Vec2};

/// A blow wakes fewer props in a row than this.
const MAX_PASSES: usize = 12;

pub(crate) struct Props;

impl Behaviour<Cinderkeep> for Props {
    // They are solved for together.
    type Object = ();

    fn world_loaded(&self, context: &mut Context<'_>) {
        for prop in context.game().map().props().to_vec() {
            context.spawn(prop);
        }
    }

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let mut props: Vec<(Ref<Prop>, Prop)> =
            context.world().iter().map(|(id, prop)| (id, *prop)).collect();
        if props.is_empty() {
            return;
        }
        let (players, pushers): (Vec<PlayerId>, Vec<Pusher>) =
            context.world().iter::<PlayerCharacter>().map(|(_, it)| (it.owner, pusher(it))).unzip();
        let solid = |(id, prop): &mut (Ref<Prop>, Prop)| {
            // A client leaves what it interpolates where it last heard of it, until that is knocked.
            prop.motion.asleep |= !context.simulates(*id);
            let carrier = prop.custody.owner().and_then(|owner| players.iter().position(|it| *it == owner));
            Solid { kind: prop.kind, motion: prop.motion, carrier: carrier.filter(|_| !prop.motion.asleep) }
        };
        let (mut solids, mut touches): (Vec<Solid>, _) = (props.iter_mut().map(solid).collect(), Vec::new());
        physics::step(context.game().map(), &mut solids, &pushers, context.dt(), |by, solid| {
            touches.push((by, solid))
        });

        let (now, fresh_until) = (context.tick(), context.after(FRESH_S));
        // Until nothing changes, so that a claim crosses a row of props as the blow does, in any order.
        for _ in 0..MAX_PASSES {
            let before: Vec<_> = props.iter().map(|(_, prop)| prop.custody).collect();
            for &(by, touched) in &touches {
                match by {
                    Toucher::Pusher(pusher) => props[touched].1.custody.touch(players[pusher], now),
                    Toucher::Solid(other) => {
                        let other = props[other].1.custody;
                        props[touched].1.custody.meet(&other, now);
                    }
                }
                // Only from rest, or in a tumbling heap all would go first.
                if props[touched].1.motion.asleep {
                    props[touched].1.fresh_until = fresh_until;
                }
            }
            if props.iter().map(|(_, prop)| &prop.custody).eq(&before) {
                break;
            }
        }
        for ((id, mut prop), Solid { motion, .. }) in props.into_iter().zip(solids) {
            if !(motion.asleep && motion == prop.motion) {
                prop.motion = motion;
                if motion.asleep {
                    prop.custody.rest();
                }
                context.get_mut(id).into_iter().for_each(|stored| *stored = prop);
            }
        }
    }
}

/// Without its feet, so that it does not push what it stands on.
fn pusher(character: &PlayerCharacter) -> Pusher {
    let feet = Vec2::Y * STEP_TILES / 2.0;
    Pusher {
        centre: character.position - feet,
        half_size: PlayerCharacter::HALF_SIZE - feet,
        velocity: character.velocity,
    }
}

/// `player`'s shot or blast gives `prop` an `impulse`, at `offset` from its centre.
pub(super) fn strike(
    context: &mut Context<'_>,
    player: PlayerId,
    prop: Ref<Prop>,
    impulse: Vec2,
    offset: Vec2,
) {
    let (now, fresh_until) = (context.tick(), context.after(FRESH_S));
    if let Some(prop) = context.get_mut(prop).filter(|it| it.custody.owner().is_none()) {
        prop.motion.kick(prop.kind, impulse, prop.motion.position + offset);
        prop.custody.touch(player, now);
        prop.fresh_until = fresh_until;
    }
}
