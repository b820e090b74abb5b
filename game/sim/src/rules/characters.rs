//! What happens when a character spawns and despawns.

use super::Context;
use crate::tuning::{life, weapons::INSTAGIB_WEAPON};
use crate::{Cinderkeep, PlayerCharacter};
use cinderkeep_engine::Behaviour;

pub(super) struct Characters;

impl Behaviour<Cinderkeep> for Characters {
    type Object = PlayerCharacter;

    fn start(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        if !context.game().is_harmless() {
            this.protected_until = context.after(life::PROTECTION_S);
        }
        if context.game().rules().instagib {
            this.weapon.give(INSTAGIB_WEAPON);
        }
        if let Some(session) = context.get_mut(this.session) {
            (session.respawn_at, session.watching) = (None, None);
            (session.death_place, session.spawn_place) = (None, None);
        }
    }

    fn destroy(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        // A character that did not die was removed for a new round, side or map, or because its player is away.
        let respawn_at = if this.health == 0 { context.after(life::RESPAWN_S) } else { context.tick() };
        if let Some(session) = context.get_mut(this.session) {
            session.respawn_at = Some(respawn_at).filter(|_| !session.is_away);
            session.death_place = Some(this.position);
        }
    }
}
