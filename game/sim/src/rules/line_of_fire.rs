//! Raycasts against props and enemies, for any weapon.

use super::Context;
use crate::{PlayerCharacter, Prop, Team};
use cinderkeep_engine::{NetId, PlayerId, Ray, RayHit, Ref, Vec2, World};

/// The first prop along `ray`, as the shooter sees them, other than the one in their hands.
pub(super) fn first_prop(
    context: &mut Context<'_>,
    shooter: PlayerId,
    ray: Ray,
) -> Option<(Ref<Prop>, RayHit)> {
    let hit = context.raycast(shooter, ray, |world, id| as_prop(world, shooter, id).is_some())?;
    Some((context.world().cast(hit.object)?, hit))
}

/// The first enemy along `ray` that `accept` lets through, as the shooter sees them, and where.
pub(super) fn first_enemy(
    context: &mut Context<'_>,
    (shooter, team): (PlayerId, Team),
    ray: Ray,
    accept: impl Fn(Ref<PlayerCharacter>) -> bool,
) -> Option<(Ref<PlayerCharacter>, Vec2)> {
    let hit = context
        .raycast(shooter, ray, |world, id| as_enemy(world, (shooter, team), id).is_some_and(&accept))?;
    Some((context.world().cast(hit.object)?, hit.point))
}

/// The object `id`, if it is an enemy's character.
pub(super) fn as_enemy(
    world: &World,
    (player, team): (PlayerId, Team),
    id: NetId,
) -> Option<Ref<PlayerCharacter>> {
    world.cast::<PlayerCharacter>(id).filter(|id| world.get(*id).is_some_and(|it| it.opposes(player, team)))
}

/// The object `id`, if it is a prop that `player` can hit.
pub(super) fn as_prop(world: &World, player: PlayerId, id: NetId) -> Option<Ref<Prop>> {
    world.cast::<Prop>(id).filter(|id| world.get(*id).is_some_and(|prop| prop.stops_shots_of(player)))
}
