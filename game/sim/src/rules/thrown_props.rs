//! A thrown prop hurts the first enemy that it meets.

use super::Context;
use super::damage::{DamageInfo, hurt};
use super::line_of_fire::first_enemy;
use crate::tuning::props::{HURTS_TILES_PER_S, THROW_DAMAGE};
use crate::{Cause, Cinderkeep, PlayerSession, Prop};
use cinderkeep_engine::{Angle, Behaviour, Ray};

pub(super) struct ThrownProps;

impl Behaviour<Cinderkeep> for ThrownProps {
    type Object = Prop;

    /// Looks a tick ahead, since once the physics has run the prop has already bounced off.
    fn tick(&self, context: &mut Context<'_>, this: &mut Prop) {
        let (now, velocity) = (context.tick(), this.motion.velocity);
        let is_flying = now < this.hurts_until
            && this.custody.holder().is_none()
            && velocity.length() >= HURTS_TILES_PER_S;
        let Some(thrower) = this.thrower.filter(|_| is_flying) else { return };
        let Some((_, &PlayerSession { team, .. })) = context.world().owned_by(thrower) else { return };
        let (centre, way, half_size) = (this.motion.position, velocity.normalize(), this.kind.half_size());
        // Rays from its middle and its flanks, since a shape cast that begins in contact allocates.
        // They are long enough for a corner, which touches a body's box before the rays reach its capsule.
        let length = 2.0 * half_size + velocity.length() * context.dt();
        let met = [0.0, -1.0, 1.0].into_iter().find_map(|flank| {
            let ray = Ray::new(centre + way.perp() * flank * half_size, way, length);
            first_enemy(context, (thrower, team), ray, |_| true)
        });
        if let Some((target, point)) =
            met.filter(|(_, point)| context.game().map().is_clear_between(centre, *point))
        {
            this.hurts_until = now;
            this.light(thrower, now);
            let (direction, damage) = (Angle::of(way), (THROW_DAMAGE * this.kind.mass()).round() as u8);
            let info =
                DamageInfo { attacker: Some(thrower), cause: Cause::ThrownProp, point, direction, damage };
            hurt(context, target, info);
        }
    }
}
