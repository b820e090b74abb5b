//! Relays the chat of players and spectators.

use super::sessions::nickname_for;
use crate::sanitize::sanitize;
use crate::{ChatLine, Cinderkeep, PlayerSession, Say};
use cinderkeep_engine::host::{Call, Host, HostContext, Login};

/// A minimal host that relays chat. Chat is not a `Behaviour`, because those run on every peer of an input-only
/// netcode, so the other team could read along.
pub struct ChatRelay;

impl Host<Cinderkeep> for ChatRelay {
    type Account = ();

    fn log_in(&mut self, login: Login<()>) {
        login.accept(());
    }

    fn receive_call(&mut self, context: &mut HostContext<'_, Cinderkeep>, call: Call<'_>, (): &mut ()) {
        Self::relay(context, &call);
    }
}

impl ChatRelay {
    /// Passes `call` on if it is a line of chat, and gives that line.
    pub fn relay(context: &mut HostContext<'_, Cinderkeep>, call: &Call<'_>) -> Option<ChatLine> {
        let said = call.get::<Say>()?;
        let (world, player) = (context.world(), call.sender);
        let (nickname, team) = match (&call.spectator_name, world.owned_by::<PlayerSession>(player)) {
            // The name is kept distinct from the players', so that a spectator cannot speak as one of them.
            (Some(name), _) => (nickname_for(world, player, name), None),
            (None, Some((_, session))) => (session.nickname, Some(session.team)),
            (None, None) => return None,
        };
        let team = team.filter(|_| said.team_only && context.game().is_team_game());
        let side = world.iter::<PlayerSession>().filter(|(_, it)| Some(it.team) == team);
        let teammates = Vec::from_iter(side.map(|(_, it)| it.player));
        let cut: String = sanitize(&said.text).chars().take(Say::MAX_CHARACTERS).collect();
        let (text, by_spectator) = (cut.trim_end().to_owned(), call.spectator_name.is_some());
        let line = ChatLine { player, nickname, text, team_only: team.is_some(), by_spectator };
        if line.text.is_empty() {
            return None;
        }
        let sent = if line.team_only { context.send(teammates, &line) } else { context.broadcast(&line) };
        sent.ok().map(|()| line)
    }
}
