//! Steps the props' physics, and passes custody along their collisions.

use super::Context;
use crate::physics::{BodyIndex, Physics, PropBody, Pusher};
use crate::tuning::props::{FRESH_S, STEP_TILES, keg};
use crate::{Cinderkeep, Motion, PlayerCharacter, Prop};
use cinderkeep_engine::{Behaviour, Custody, PlayerId, Ref, Tick, Vec2};
use std::cell::RefCell;

/// An impact wakes fewer props in a row than this.
const MAX_PASSES: usize = 12;

#[derive(Default)]
pub(super) struct Props(RefCell<Scratch>);

/// Buffers that are reused to avoid allocation. They carry no state between ticks.
#[derive(Default)]
struct Scratch {
    physics: Physics,
    bodies: Vec<PropBody>,
    /// One for each of `bodies`.
    claims: Vec<PropClaim>,
    pushers: Vec<Pusher>,
    /// One for each pusher.
    players: Vec<PlayerId>,
}

/// What collisions change of a prop besides its motion.
struct PropClaim {
    prop: Ref<Prop>,
    motion_before: Motion,
    custody: Custody,
    custody_before_pass: Custody,
    fresh_until: Tick,
}

impl Behaviour<Cinderkeep> for Props {
    // All props are solved together.
    type Object = ();

    fn world_loaded(&self, context: &mut Context<'_>) {
        for prop in context.game().map().props().to_vec() {
            context.spawn(prop);
        }
    }

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        if context.world().iter::<Prop>().next().is_none() {
            return;
        }
        let scratch = &mut *self.0.borrow_mut();
        scratch.fill(context);
        let Scratch { physics, bodies, claims, pushers, players } = scratch;
        let touches = physics.step(context.game().map(), bodies, pushers, context.dt());
        pass_claims(claims, touches, players, context.tick(), context.after(FRESH_S));
        for (claim, &PropBody { motion, .. }) in claims.iter().zip(&*bodies) {
            if motion.asleep && motion == claim.motion_before {
                continue;
            }
            let Some(prop) = context.get_mut(claim.prop) else { continue };
            (prop.motion, prop.custody, prop.fresh_until) = (motion, claim.custody, claim.fresh_until);
            if motion.asleep {
                prop.custody.rest();
            }
        }
    }
}

impl Scratch {
    fn fill(&mut self, context: &Context<'_>) {
        self.players.clear();
        self.pushers.clear();
        for (_, character) in context.world().iter::<PlayerCharacter>() {
            self.players.push(character.owner);
            self.pushers.push(pusher(character));
        }
        self.bodies.clear();
        self.claims.clear();
        for (prop, &Prop { kind, mut motion, custody, fresh_until, .. }) in context.world().iter() {
            // A client treats a prop that it only interpolates as asleep, until something hits it.
            motion.asleep = motion.asleep || !context.simulates(prop);
            let holder = custody.holder().filter(|_| !motion.asleep);
            let carrier = holder.and_then(|owner| self.players.iter().position(|it| *it == owner));
            self.bodies.push(PropBody { kind, motion, carrier });
            let (motion_before, custody_before_pass) = (motion, custody);
            self.claims.push(PropClaim { prop, motion_before, custody, custody_before_pass, fresh_until });
        }
    }
}

fn pass_claims(
    claims: &mut [PropClaim],
    touches: &[(BodyIndex, usize)],
    players: &[PlayerId],
    now: Tick,
    fresh_until: Tick,
) {
    // Repeat until nothing changes, so that a claim crosses a row of props as the impact does, in any order of ids.
    for _ in 0..MAX_PASSES {
        for &(by, touched) in touches {
            match by {
                BodyIndex::Pusher(pusher) => claims[touched].custody.touch(players[pusher], now),
                BodyIndex::Prop(other) => {
                    let other = claims[other].custody;
                    claims[touched].custody.meet(&other, now);
                }
            }
            // Only props that were at rest get the high priority, or a whole tumbling heap would have it.
            if claims[touched].motion_before.asleep {
                claims[touched].fresh_until = fresh_until;
            }
        }
        if claims.iter().all(|claim| claim.custody == claim.custody_before_pass) {
            break;
        }
        claims.iter_mut().for_each(|claim| claim.custody_before_pass = claim.custody);
    }
}

/// The box leaves out the feet, so that a character does not push what it stands on.
fn pusher(character: &PlayerCharacter) -> Pusher {
    let feet = Vec2::Y * STEP_TILES / 2.0;
    Pusher {
        centre: character.position - feet,
        half_size: PlayerCharacter::HALF_SIZE - feet,
        velocity: character.velocity,
    }
}

/// `player`'s shot, blast or slash gives `prop` an `impulse`, at `offset` from its centre. It lights a keg, even a held one.
pub(super) fn strike(
    context: &mut Context<'_>,
    player: PlayerId,
    prop: Ref<Prop>,
    impulse: Vec2,
    offset: Vec2,
) {
    let (now, fresh_until, fuse_ends) = (context.tick(), context.after(FRESH_S), context.after(keg::FUSE_S));
    let Some(prop) = context.get_mut(prop) else { return };
    prop.light(player, fuse_ends);
    if prop.custody.holder().is_none() {
        prop.motion.kick(prop.kind, impulse, prop.motion.position + offset);
        prop.custody.touch(player, now);
        prop.fresh_until = fresh_until;
    }
}
