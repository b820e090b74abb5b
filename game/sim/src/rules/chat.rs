//! Passes on what players say.

use super::{Context, legible::legible};
use crate::{ChatLine, PlayerSession, Say};
use cinderkeep_engine::{PlayerId, Recipients};

pub(crate) fn say(context: &mut Context<'_>, player: PlayerId, said: Say) {
    let Some((_, session)) = context.world().owned_by::<PlayerSession>(player) else { return };
    let cut: String = legible(&said.text).chars().take(Say::MAX_CHARACTERS).collect();
    if !cut.is_empty() {
        let (team, team_only) = (session.team, said.team_only && context.game().sides().next().is_some());
        let line =
            ChatLine { player, nickname: session.nickname, text: cut.trim_end().to_owned(), team_only };
        let side = || context.world().iter::<PlayerSession>().filter(|(_, it)| it.team == team);
        let recipients = if team_only {
            Recipients::Some(side().map(|(_, it)| it.player).collect())
        } else {
            Recipients::All
        };
        // Only a call that is too large fails, and this one has been cut.
        let _ = context.send(recipients, &line);
    }
}
