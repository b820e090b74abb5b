//! Lets characters stand on props, which act as one-way platforms and never block them.

use super::{Context, controls};
use crate::map::Platforms;
use crate::tuning::movement::AIR_JUMPS;
use crate::tuning::props::{CLING_TILES, STEP_TILES};
use crate::{Cinderkeep, PlayerCharacter, Prop};
use cinderkeep_engine::{Behaviour, Ray, Vec2};

pub(super) struct PropSupport;

impl Behaviour<Cinderkeep> for PropSupport {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let now = context.tick();
        // Otherwise a player could fly by throwing a prop underfoot and grabbing it again.
        let is_just_thrown = |prop: &Prop| prop.thrower == Some(this.owner) && now < prop.thrown_until;
        let mut loose = context
            .world()
            .iter::<Prop>()
            .filter(|(_, it)| it.custody.holder().is_none() && !is_just_thrown(it))
            .peekable();
        if this.velocity.y < 0.0 || loose.peek().is_none() || controls(context, this.owner).drop.is_active() {
            return;
        }
        // The probes start a step above where the feet were before this tick's fall.
        let above = this.velocity.y * context.dt() + STEP_TILES;
        let probes = [-1.0, 0.0, 1.0].map(|side| {
            let start = this.feet() + Vec2::new(side * PlayerCharacter::HALF_SIZE.x * 0.75, -above);
            Ray::new(start, Vec2::Y, above + if this.grounded { 0.0 } else { CLING_TILES })
        });
        let near = loose.filter(|(_, it)| it.motion.position.distance(this.feet()) < above + 2.0);
        let tops = near
            .flat_map(|(id, prop)| probes.map(|probe| Some((prop.hit_shape().cast(probe)?, id))))
            .flatten();
        // A probe that starts inside a prop is beside it, not on it.
        let nearest =
            tops.filter(|(distance, _)| *distance > 0.0).min_by(|first, second| first.0.total_cmp(&second.0));
        let Some((top, prop)) = nearest else { return };
        // Claim a moving prop, so that the client predicts what it stands on.
        if let Some(prop) = context.get_mut(prop).filter(|it| !it.motion.asleep) {
            prop.custody.touch(this.owner, now);
        }
        let (map, lift) = (context.game().map(), Vec2::Y * (top - above));
        this.position = map.sweep(this.position, PlayerCharacter::HALF_SIZE, lift, Platforms::Block).centre;
        (this.velocity.y, this.grounded, this.air_jumps, this.flung) = (0.0, true, AIR_JUMPS, false);
    }
}
