//! Passes on what players say.

use super::{Context, legible::legible};
use crate::{ChatLine, PlayerSession, Say};
use cinderkeep_engine::{PlayerId, Recipients};

pub(crate) fn say(context: &mut Context<'_>, player: PlayerId, said: Say) {
    let Some((_, session)) = context.world().owned_by::<PlayerSession>(player) else { return };
    let cut: String = legible(&said.text).chars().take(Say::MAX_CHARACTERS).collect();
    if !cut.is_empty() {
        let line = ChatLine { player, nickname: session.nickname, text: cut.trim_end().to_owned() };
        // Only a call that is too large fails, and this one has been cut.
        let _ = context.send(Recipients::All, &line);
    }
}
