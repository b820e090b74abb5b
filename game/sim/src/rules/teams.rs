//! Assigns players to sides, and keeps the sides balanced.

use super::Context;
use crate::{Cinderkeep, PlayerCharacter, PlayerSession, Round, Team};
use cinderkeep_engine::{Behaviour, Ref, World};

pub(super) struct Teams;

impl Behaviour<Cinderkeep> for Teams {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        // The result shows the sides as they played.
        if Round::is_decided(context.world()) {
            return;
        }
        while let Some((session, team)) = next_move(context.world(), context.game()) {
            let Some(session) = context.get_mut(session) else { return };
            session.team = team;
            let player = session.player;
            // The character respawns at once, in its new colours and away from its old side.
            if let Some((character, _)) = context.world().owned_by::<PlayerCharacter>(player) {
                context.despawn(character);
            }
        }
    }
}

fn next_move(world: &World, game: &Cinderkeep) -> Option<(Ref<PlayerSession>, Team)> {
    let on = |team: Team| world.iter::<PlayerSession>().filter(move |(_, it)| it.team == team);
    let round = Round::of(world).copied().unwrap_or_default();
    let strength =
        |team: &Team| (on(*team).count(), on(*team).filter(|(_, it)| !it.is_bot).count(), round.score(*team));
    let (weakest, strongest) =
        (game.sides().min_by_key(strength).unwrap_or_default(), game.sides().max_by_key(strength));
    let is_placed = |team: Team| team == weakest || game.sides().any(|side| side == team);
    let misplaced = world.iter::<PlayerSession>().find(|(_, it)| !is_placed(it.team));
    // Move whoever loses least: a bot, else a dead player, else the last to join. A player who is away
    // expects to return to the same side.
    let mover = || {
        let crowded = strongest.filter(|side| on(*side).count() > on(weakest).count() + 1)?;
        on(crowded).max_by_key(|(_, it)| (it.is_bot, !it.is_away, it.respawn_at.is_some(), it.player))
    };
    misplaced.or_else(mover).map(|(id, _)| (id, weakest))
}
