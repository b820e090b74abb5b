//! Chooses whom the dead watch until the next round. The server decides, because it sends them that player's view.

use crate::rules::{Context, sessions::session_of};
use crate::{Few, PlayerCharacter, PlayerSession, Team};
use cinderkeep_engine::PlayerId;

pub(super) fn choose_targets(context: &mut Context<'_>) {
    let has_survivor =
        Team::SIDES.map(|side| context.world().iter::<PlayerCharacter>().any(|(_, it)| it.team == side));
    let change = |(_, session): (_, &PlayerSession)| {
        let target = next_target(context, session, session.team.index().is_some_and(|at| has_survivor[at]))
            .filter(|it| session.watching != Some(*it))?;
        Some((session.player, target))
    };
    for (player, target) in context.world().iter().filter_map(change).collect::<Few<_>>() {
        session_of(context, player).into_iter().for_each(|it| it.watching = Some(target));
    }
}

/// Who is next, if `session` is dead and either asks for a change or has nobody to watch.
fn next_target(context: &Context<'_>, session: &PlayerSession, has_friend: bool) -> Option<PlayerId> {
    // A death stays in view for as long as a respawn would take.
    let is_out = |it: &PlayerSession| it.is_away || it.respawn_at.is_some_and(|at| at <= context.tick());
    if !is_out(session) {
        return None;
    }
    let (world, input) = (context.world(), context.input(session.player));
    let watched = session.watching.and_then(|it| world.owned_by::<PlayerSession>(it));
    // While a friend lives, only friends are shown, or the dead could tell them where the enemy is.
    let is_allowed = |team: Team| !has_friend || team == session.team;
    if watched.is_some_and(|(_, it)| !is_out(it) && is_allowed(it.team))
        && !input.fire.pressed
        && !input.jump.pressed
    {
        return None;
    }
    let choices =
        world.iter::<PlayerCharacter>().filter(|(_, it)| is_allowed(it.team)).map(|(_, it)| it.owner);
    choices.min_by_key(|&player| (Some(player) <= session.watching, player))
}
