//! Relays the chat of players and spectators.

use super::{Context, sessions::nickname_for};
use crate::sanitize::sanitize;
use crate::{ChatLine, PlayerSession, Say};
use cinderkeep_engine::PlayerId;

pub(super) fn say(context: &mut Context<'_>, player: PlayerId, said: Say) {
    let Some((_, session)) = context.world().owned_by::<PlayerSession>(player) else { return };
    let (team, team_only) = (session.team, said.team_only && context.game().sides().next().is_some());
    let side = || context.world().iter::<PlayerSession>().filter(|(_, it)| it.team == team);
    let only_to = team_only.then(|| side().map(|(_, it)| it.player).collect());
    let line =
        ChatLine { player, nickname: session.nickname, text: said.text, team_only, by_spectator: false };
    pass_on(context, only_to, line);
}

/// The name is kept distinct from the players', so that a spectator cannot speak as one of them.
pub(super) fn say_as_spectator(context: &mut Context<'_>, player: PlayerId, name: &str, said: Say) {
    let nickname = nickname_for(context, player, name);
    let line = ChatLine { player, nickname, text: said.text, team_only: false, by_spectator: true };
    pass_on(context, None, line);
}

fn pass_on(context: &mut Context<'_>, only_to: Option<Vec<PlayerId>>, line: ChatLine) {
    let cut: String = sanitize(&line.text).chars().take(Say::MAX_CHARACTERS).collect();
    if !cut.is_empty() {
        let line = ChatLine { text: cut.trim_end().to_owned(), ..line };
        // Only an RPC that is too large fails, and the text has been truncated.
        let _ = match only_to {
            Some(players) => context.send(players, &line),
            None => context.broadcast(&line),
        };
    }
}
