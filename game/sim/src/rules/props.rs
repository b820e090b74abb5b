//! Moves the props, and passes authority along their collisions.

use super::Context;
use crate::physics::{Physics, Pusher, Solid, Toucher};
use crate::tuning::props::{FRESH_S, STEP_TILES};
use crate::{Cinderkeep, Motion, PlayerCharacter, Prop};
use cinderkeep_engine::{Behaviour, Custody, PlayerId, Ref, Tick, Vec2};
use std::cell::RefCell;

/// A blow wakes fewer props in a row than this.
const MAX_PASSES: usize = 12;

#[derive(Default)]
pub(super) struct Props(RefCell<Bench>);

/// Memory that is kept from tick to tick. What it holds is not.
#[derive(Default)]
struct Bench {
    physics: Physics,
    solids: Vec<Solid>,
    /// One for each solid.
    stakes: Vec<Stake>,
    pushers: Vec<Pusher>,
    /// One for each pusher.
    players: Vec<PlayerId>,
}

/// What collisions change of a prop besides its motion.
struct Stake {
    prop: Ref<Prop>,
    motion_before: Motion,
    custody: Custody,
    custody_before_pass: Custody,
    fresh_until: Tick,
}

impl Behaviour<Cinderkeep> for Props {
    // They are solved for together.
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
        let bench = &mut *self.0.borrow_mut();
        bench.lay_out(context);
        let Bench { physics, solids, stakes, pushers, players } = bench;
        let touches = physics.step(context.game().map(), solids, pushers, context.dt());
        pass_claims(stakes, touches, players, context.tick(), context.after(FRESH_S));
        for (stake, &Solid { motion, .. }) in stakes.iter().zip(&*solids) {
            if motion.asleep && motion == stake.motion_before {
                continue;
            }
            let Some(prop) = context.get_mut(stake.prop) else { continue };
            (prop.motion, prop.custody, prop.fresh_until) = (motion, stake.custody, stake.fresh_until);
            if motion.asleep {
                prop.custody.rest();
            }
        }
    }
}

impl Bench {
    fn lay_out(&mut self, context: &Context<'_>) {
        self.players.clear();
        self.pushers.clear();
        for (_, character) in context.world().iter::<PlayerCharacter>() {
            self.players.push(character.owner);
            self.pushers.push(pusher(character));
        }
        self.solids.clear();
        self.stakes.clear();
        for (prop, &Prop { kind, mut motion, custody, fresh_until, .. }) in context.world().iter() {
            // A client leaves what it interpolates where it last heard of it, until that is knocked.
            motion.asleep = motion.asleep || !context.simulates(prop);
            let holder = custody.holder().filter(|_| !motion.asleep);
            let carrier = holder.and_then(|owner| self.players.iter().position(|it| *it == owner));
            self.solids.push(Solid { kind, motion, carrier });
            let (motion_before, custody_before_pass) = (motion, custody);
            self.stakes.push(Stake { prop, motion_before, custody, custody_before_pass, fresh_until });
        }
    }
}

fn pass_claims(
    stakes: &mut [Stake],
    touches: &[(Toucher, usize)],
    players: &[PlayerId],
    now: Tick,
    fresh_until: Tick,
) {
    // Until nothing changes, so that a claim crosses a row of props as the blow does, in any order.
    for _ in 0..MAX_PASSES {
        for &(by, touched) in touches {
            match by {
                Toucher::Pusher(pusher) => stakes[touched].custody.touch(players[pusher], now),
                Toucher::Solid(other) => {
                    let other = stakes[other].custody;
                    stakes[touched].custody.meet(&other, now);
                }
            }
            // Only from rest, or in a tumbling heap all would go first.
            if stakes[touched].motion_before.asleep {
                stakes[touched].fresh_until = fresh_until;
            }
        }
        if stakes.iter().all(|stake| stake.custody == stake.custody_before_pass) {
            break;
        }
        stakes.iter_mut().for_each(|stake| stake.custody_before_pass = stake.custody);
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
    if let Some(prop) = context.get_mut(prop).filter(|it| it.custody.holder().is_none()) {
        prop.motion.kick(prop.kind, impulse, prop.motion.position + offset);
        prop.custody.touch(player, now);
        prop.fresh_until = fresh_until;
    }
}
