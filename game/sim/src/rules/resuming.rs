//! Keeps players where they were when a designer reloads the map.

use super::{Context, Few, despawn_all};
use crate::state::ResumePoint;
use crate::{Map, MatchState, Phase, PlayerCharacter, PlayerSession};
use cinderkeep_engine::{PlayerId, Vec2};

/// How far a character is lifted out of ground that was painted where it stood.
const LIFT_TILES: f32 = 3.0;

/// Call it just before loading `next`, which is a new version of the current map.
pub fn keep_places(context: &mut Context<'_>, next: &Map) {
    // An infinite map begins wherever its first tile is painted.
    let shift = (context.game().map().source().corner - next.source().corner).as_vec2();
    let (world, half_size) = (context.world(), PlayerCharacter::HALF_SIZE);
    let was_in_play = MatchState::of(world).is_some_and(|it| it.phase != Phase::WarmUp);
    let point_of = |player: PlayerId| {
        let living = world.owned_by::<PlayerCharacter>(player).map(|(_, it)| it.position);
        let before = living.or_else(|| world.owned_by::<ResumePoint>(player)?.1.position);
        let position = before.and_then(|it| next.clear_place(it + shift, half_size, Vec2::NEG_Y, LIFT_TILES));
        ResumePoint { player, position, was_in_play }
    };
    let points: Few<_> = world.iter::<PlayerSession>().map(|(_, it)| point_of(it.player)).collect();
    despawn_all::<ResumePoint>(context);
    points.into_iter().for_each(|point| _ = context.spawn(point));
}

pub(super) fn is_resuming_play(context: &Context<'_>) -> bool {
    context.world().iter::<ResumePoint>().any(|(_, it)| it.was_in_play)
}

/// Where `player` is to spawn, if the map has been reloaded since they last did.
pub(super) fn place_of(context: &Context<'_>, player: PlayerId) -> Option<Vec2> {
    context.world().owned_by::<ResumePoint>(player)?.1.position
}
