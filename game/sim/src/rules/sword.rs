//! Slashing, and turning firebombs back.

use super::damage::{DamageInfo, hurt};
use super::line_of_fire::{as_enemy, as_prop};
use super::{Context, Few, controls, props};
use crate::tuning::sword::*;
use crate::{Cause, Cinderkeep, Firebomb, Parry, PlayerCharacter, Slash};
use cinderkeep_engine::{Behaviour, HitShape, Overlap, Vec2};

impl PlayerCharacter {
    /// The circle that its sword covers.
    fn sword_area(&self) -> HitShape {
        HitShape::circle(self.muzzle() + self.aim.direction() * RADIUS_TILES, RADIUS_TILES)
    }

    fn has_slashed_within(&self, context: &Context<'_>, seconds: f32) -> bool {
        self.slashed_at.is_some_and(|at| context.tick().since(at) < context.rate().ticks(seconds))
    }

    fn sword_push(&self) -> Vec2 {
        (self.aim.direction() - Vec2::Y * LIFT).normalize_or(Vec2::NEG_Y)
    }
}

pub(super) struct Swords;

impl Behaviour<Cinderkeep> for Swords {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let is_ready = !this.has_slashed_within(context, INTERVAL_S)
            && this.weapon.next_shot <= context.after(WEAPON_WAIT_S)
            && !this.has_fallen_out(context.game().map());
        if !controls(context, this.owner).sword.is_active() || !is_ready {
            return;
        }
        this.slashed_at = Some(context.tick());
        this.weapon.next_shot = this.weapon.next_shot.max(context.after(GUARD_S));
        this.end_protection(context.tick());
        let mut has_hit = false;
        for Overlap { object, .. } in in_reach(context, this) {
            let world = context.world();
            has_hit |= as_enemy(world, (this.owner, this.team), object).is_some();
            if let Some(prop) = as_prop(world, this.owner, object) {
                props::strike(context, this.owner, prop, this.sword_push() * PROP_TILES_PER_S, Vec2::ZERO);
            }
        }
        context.emit(Slash { owner: this.owner, origin: this.muzzle(), direction: this.aim, has_hit });
    }
}

/// What the sword touches as its owner sees it, unless a wall is in between.
fn in_reach(context: &mut Context<'_>, owner: &PlayerCharacter) -> Few<Overlap> {
    let mut touched = Few::new();
    context.overlap_into(owner.owner, owner.sword_area(), |_, _| true, &mut touched);
    touched.retain(|it| context.game().map().is_clear_between(owner.muzzle(), it.shape.centre()));
    touched
}

/// Deals the damage and the knockback of this tick's slashes.
pub(super) fn deal_damage(context: &mut Context<'_>) {
    for Slash { owner, origin, direction, .. } in
        context.events().filter(|it: &Slash| it.has_hit).collect::<Few<_>>()
    {
        let Some(attacker) = context.world().owned_by::<PlayerCharacter>(owner).map(|(_, it)| it.clone())
        else {
            continue;
        };
        for Overlap { object, .. } in in_reach(context, &attacker) {
            let (target, now) = (as_enemy(context.world(), (owner, attacker.team), object), context.tick());
            let Some(target) = target else { continue };
            let Some(victim) = context.get_mut(target).filter(|it| !it.is_protected(now)) else {
                continue;
            };
            victim.knock_back(attacker.sword_push() * KNOCKBACK_TILES_PER_S);
            let point = victim.nearest_point(origin);
            let info =
                DamageInfo { attacker: Some(owner), cause: Cause::Sword, point, direction, damage: DAMAGE };
            hurt(context, target, info);
        }
    }
}

/// Replaces a bomb that flies into an enemy's guard with that enemy's own, which goes where they aim.
pub(super) struct Parries;

impl Behaviour<Cinderkeep> for Parries {
    type Object = Firebomb;

    fn tick(&self, context: &mut Context<'_>, this: &mut Firebomb) {
        let (map, step) = (context.game().map(), this.step_at(context.tick(), context.dt()));
        let guards = context
            .world()
            .iter::<PlayerCharacter>()
            .filter(|(_, it)| it.has_slashed_within(context, GUARD_S) && it.opposes(this.owner, this.team));
        let met = guards.filter_map(|(_, it)| Some((it.sword_area().cast(step)?, it)));
        let nearest = met
            .filter(|(distance, it)| map.is_clear_between(it.muzzle(), step.point_at(*distance)))
            // One from behind meets the body first.
            .filter(|(distance, it)| it.hit_shape().cast(step).is_none_or(|body| body >= *distance))
            .min_by(|first, second| first.0.total_cmp(&second.0));
        let Some((distance, guard)) = nearest else { return };
        let (bomb, position) = (context.id_of(this), step.point_at(distance));
        let aim = guard.muzzle() + guard.aim.direction();
        context.spawn(Firebomb::launch(map, (guard.owner, guard.team), context.tick(), guard.muzzle(), aim));
        context.despawn(bomb);
        context.emit(Parry { bomb, position });
    }
}
