//! Deals the damage of a tick's shots and slashes.

use super::{Context, hitscan, sword};
use crate::Cinderkeep;
use cinderkeep_engine::Behaviour;

/// One pass after everyone has attacked. The dead are removed only when it ends, so two attacks in one tick
/// both land, and a lower id has no advantage.
pub(super) struct Attacks;

impl Behaviour<Cinderkeep> for Attacks {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        hitscan::deal_damage(context);
        sword::deal_damage(context);
    }
}
