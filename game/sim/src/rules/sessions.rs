//! Joining, renaming and leaving.

use super::{Context, nicknames};
use crate::{Cinderkeep, Nickname, PlayerSession, Rename, Team};
use cinderkeep_engine::{Behaviour, PlayerId};

pub(crate) struct Sessions;

impl Behaviour<Cinderkeep> for Sessions {
    type Object = PlayerSession;

    fn player_joined(&self, context: &mut Context<'_>, player: PlayerId, name: &str) {
        context.spawn(PlayerSession {
            player,
            nickname: nickname_for(context, player, name),
            score: 0,
            deaths: 0,
            team: Team::None,
            respawn_at: Some(context.tick()),
            death_place: None,
            spawn_place: None,
        });
    }

    /// The character requires the session, and so goes with it.
    fn player_left(&self, context: &mut Context<'_>, player: PlayerId) {
        if let Some((session, _)) = context.world().owned_by::<PlayerSession>(player) {
            context.despawn(session);
        }
    }
}

pub(crate) fn rename(context: &mut Context<'_>, player: PlayerId, wanted: Rename) {
    let nickname = nickname_for(context, player, &wanted.name);
    if let Some(session) = session_of(context, player) {
        session.nickname = nickname;
    }
}

fn nickname_for(context: &Context<'_>, player: PlayerId, wanted: &str) -> Nickname {
    let others = context.world().iter::<PlayerSession>().filter(|(_, session)| session.player != player);
    nicknames::choose(wanted, others.map(|(_, session)| &*session.nickname))
}

pub(super) fn session_of<'a>(
    context: &'a mut Context<'_>,
    player: PlayerId,
) -> Option<&'a mut PlayerSession> {
    let (session, _) = context.world().owned_by::<PlayerSession>(player)?;
    context.get_mut(session)
}
