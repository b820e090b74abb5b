//! Raycasts against props and enemies, for any weapon.

use super::Context;
use crate::{PlayerCharacter, Prop, Team};
use cinderkeep_engine::{PlayerId, Ray, RayHit, Ref, Vec2};

/// The first prop along `ray`, as the shooter sees them, other than the one in their hands.
pub(super) fn first_prop(
    context: &mut Context<'_>,
    shooter: PlayerId,
    ray: Ray,
) -> Option<(Ref<Prop>, RayHit)> {
    let hit = context.raycast(shooter, ray, |world, id| {
        world.cast::<Prop>(id).and_then(|id| world.get(id)).is_some_and(|prop| prop.stops_shots_of(shooter))
    })?;
    Some((context.world().cast(hit.object)?, hit))
}

/// The first enemy along `ray` that `accept` lets through, as the shooter sees them, and where.
pub(super) fn first_enemy(
    context: &mut Context<'_>,
    (shooter, team): (PlayerId, Team),
    ray: Ray,
    accept: impl Fn(Ref<PlayerCharacter>) -> bool,
) -> Option<(Ref<PlayerCharacter>, Vec2)> {
    let hit = context.raycast(shooter, ray, |world, id| {
        let is_enemy = |id| world.get::<PlayerCharacter>(id).is_some_and(|it| it.opposes(shooter, team));
        world.cast(id).is_some_and(|id| is_enemy(id) && accept(id))
    })?;
    Some((context.world().cast(hit.object)?, hit.point))
}
