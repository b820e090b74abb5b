//! Joining and leaving.

use super::{Context, nicknames};
use crate::{Cinderkeep, PlayerSession, Team};
use cinderkeep_engine::{Behaviour, PlayerId};

pub(crate) struct Sessions;

impl Behaviour<Cinderkeep> for Sessions {
    type Object = PlayerSession;

    fn player_joined(&self, context: &mut Context<'_>, player: PlayerId, name: &str) {
        let taken = context.world().iter::<PlayerSession>().map(|(_, session)| &*session.nickname);
        let nickname = nicknames::choose(name, taken);
        let respawn_at = Some(context.tick());
        context.spawn(PlayerSession { player, nickname, score: 0, deaths: 0, team: Team::None, respawn_at });
    }

    /// The character requires the session, and so goes with it.
    fn player_left(&self, context: &mut Context<'_>, player: PlayerId) {
        if let Some((session, _)) = context.world().owned_by::<PlayerSession>(player) {
            context.despawn(session);
        }
    }
}
