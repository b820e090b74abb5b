//! Throwing the hook, and pulling what it catches. Swinging from stone is in `movement`.

use super::line_of_fire::{first_enemy, first_prop};
use super::{Context, Few, controls};
use crate::tuning::{hazard::CREDIT_S, hook::*, movement::AIR_JUMPS, props::FRESH_S, weapons::is_in_range};
use crate::{Cinderkeep, Hook, HookImpact, PlayerCharacter, Prop};
use cinderkeep_engine::{Behaviour, Ray, Ref, Vec2};

/// A pull that rises more steeply than this beats gravity, and lifts a character off the ground.
const LIFT_SINE: f32 = crate::tuning::movement::GRAVITY_TILES_PER_S2 / PULL_TILES_PER_S2;

pub(super) struct Hooks;

impl Behaviour<Cinderkeep> for Hooks {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let input = controls(context, this.owner);
        if input.hook.pressed {
            let path = Hook::path(this.muzzle(), input.aim);
            this.hook = Hook::Flying { tip: path.origin, end: path.point_at(path.length) };
        }
        this.hook = match this.hook {
            _ if !input.hook.is_active() || this.has_fallen_out(context.game().map()) => Hook::Stowed,
            Hook::Flying { tip, end } => fly(context, this, tip, end),
            Hook::OnCharacter { until, .. } | Hook::OnProp { until, .. }
                if context.tick() >= until || !can_hold(context, this) =>
            {
                Hook::Stowed
            }
            Hook::OnProp { prop, .. } if !pull_prop(context, this, prop) => Hook::Stowed,
            hook => hook,
        };
    }
}

/// Moves the tip on by a tick, and catches the first thing that it meets.
fn fly(context: &mut Context<'_>, this: &mut PlayerCharacter, tip: Vec2, end: Vec2) -> Hook {
    let (left, step) = (tip.distance(end), FLIGHT_TILES_PER_S * context.dt());
    let mut ray = Ray::new(tip, end - tip, left.min(step));
    let stone = context.game().map().first_solid(ray);
    ray.length = stone.map_or(ray.length, |(distance, _)| distance);
    let prop = first_prop(context, this.owner, ray);
    ray.length = prop.map_or(ray.length, |(_, hit)| hit.distance);
    let may_catch = context.tick() >= this.next_catch;
    // As with a shot, the victim must have the thrower in view.
    let enemy = first_enemy(context, (this.owner, this.team), ray, |_| may_catch)
        .filter(|(_, point)| is_in_range(this.muzzle(), *point));

    let (world, until) = (context.world(), context.after(HOLD_S));
    let position = enemy.map_or(ray.point_at(ray.length), |(_, point)| point);
    let caught = match (enemy, prop, stone) {
        (Some((target, _)), ..) => world
            .get(target)
            .filter(|it| !it.is_protected(context.tick()))
            .map(|_| Hook::OnCharacter { target, until }),
        (_, Some((prop, _)), _) => {
            world.get(prop).filter(|it| it.custody.holder().is_none()).map(|_| Hook::OnProp { prop, until })
        }
        (.., Some((_, cell))) => (!context.game().map().is_unhookable(cell.x, cell.y))
            .then_some(Hook::OnStone { anchor: position }),
        _ if left <= step => return Hook::Stowed,
        _ => return Hook::Flying { tip: position, end },
    };
    if let Some(Hook::OnStone { .. }) = caught {
        // So that whoever reels up to a ledge can jump onto it.
        this.air_jumps = AIR_JUMPS;
    }
    if let Some(Hook::OnCharacter { .. }) = caught {
        this.next_catch = context.after(CATCH_INTERVAL_S);
        this.end_protection(context.tick());
    }
    context.emit(HookImpact { owner: this.owner, position, has_caught: caught.is_some() });
    caught.unwrap_or_default()
}

/// Whether the body on the hook still exists, and is neither too far away nor behind a wall.
fn can_hold(context: &Context<'_>, this: &PlayerCharacter) -> bool {
    this.hook.tip(context.world()).is_some_and(|tip| {
        tip.distance(this.muzzle()) <= BREAK_TILES
            && context.game().map().is_clear_between(this.muzzle(), tip)
    })
}

/// The speed of a pull toward something that is `distance` away.
fn pull_speed(distance: f32) -> f32 {
    (distance / ARRIVAL_S).min(PULL_TILES_PER_S)
}

/// Returns false once the prop has arrived or somebody has grabbed it.
fn pull_prop(context: &mut Context<'_>, this: &PlayerCharacter, prop: Ref<Prop>) -> bool {
    let (now, dt, fresh_until) = (context.tick(), context.dt(), context.after(FRESH_S));
    let Some(prop) = context.get_mut(prop).filter(|it| it.custody.holder().is_none()) else { return false };
    let (way, distance) = (this.muzzle() - prop.motion.position).normalize_and_length();
    let wanted = way * pull_speed(distance - PULLED_TILES / 2.0);
    prop.motion.wake();
    prop.motion.velocity = prop.motion.velocity.move_towards(wanted, PULL_TILES_PER_S2 * dt);
    prop.custody.touch(this.owner, now);
    prop.hurts_until = prop.hurts_until.min(now);
    // It counts as thrown, or a player could fly by pulling it underfoot.
    (prop.thrower, prop.thrown_until, prop.fresh_until) = (Some(this.owner), fresh_until, fresh_until);
    distance > PULLED_TILES
}

/// Pulls hooked characters. The thrower is not pulled, so their prediction never depends on the victim's input.
pub(super) struct CharacterPulls;

impl Behaviour<Cinderkeep> for CharacterPulls {
    // Not bound to the thrower, so that the victim's client runs it too, from the thrower's newest state.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let (now, dt, credit_until) = (context.tick(), context.dt(), context.after(CREDIT_S));
        let pull_of = |(_, thrower): (_, &PlayerCharacter)| match thrower.hook {
            Hook::OnCharacter { target, until } if now < until => {
                Some((thrower.owner, thrower.position, target))
            }
            _ => None,
        };
        for (thrower, toward, target) in context.world().iter().filter_map(pull_of).collect::<Few<_>>() {
            let Some(victim) = context.get_mut(target) else { continue };
            (victim.last_attacker, victim.credit_until) = (Some(thrower), credit_until);
            let (way, distance) = (toward - victim.position).normalize_and_length();
            if distance > PULLED_TILES {
                let lacking = pull_speed(distance - PULLED_TILES) - victim.velocity.dot(way);
                victim.velocity += way * lacking.clamp(0.0, PULL_TILES_PER_S2 * dt);
                victim.flung = true;
                victim.grounded &= -way.y < LIFT_SINE;
            }
        }
    }
}
