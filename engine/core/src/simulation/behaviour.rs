//! Rules, one mechanic at a time.

use super::context::Context;
use crate::{Game, NetId, Networked, PlayerId};
use std::any::TypeId;

/// One mechanic. It holds no state: everything that affects the next tick is in networked objects. It may keep
/// buffers in a `RefCell`, so that a tick allocates nothing.
///
/// Each object hook is lent its object as `this`, and does not find it in the world meanwhile.
///
/// Under the input-only [netcodes](crate::Netcode), what "runs on the server" runs on every peer, and may be
/// simulated again. So no hook should log or save.
#[allow(unused_variables)]
pub trait Behaviour<G: Game>: Send + 'static {
    /// The type whose objects `start`, `tick` and `destroy` run for, in id order. With `()`,
    /// `tick` runs once a tick, and `start` and `destroy` never.
    type Object: Networked;

    /// Runs on the server when the match begins and at each [`Server::load`](crate::Server::load),
    /// before any `start`.
    fn world_loaded(&self, context: &mut Context<'_, G>) {}

    /// Runs on the server when a person or bot joins. `name` is what they asked for, unchecked.
    fn player_joined(&self, context: &mut Context<'_, G>, player: PlayerId, name: &str) {}

    /// Runs instead of [`Self::player_joined`] for a bot, and by default calls it.
    fn bot_joined(&self, context: &mut Context<'_, G>, player: PlayerId, name: &str) {
        self.player_joined(context, player, name);
    }

    /// Runs on the server when a person or bot has left, or a person has given up their seat.
    fn player_left(&self, context: &mut Context<'_, G>, player: PlayerId) {}

    /// Runs instead of [`Self::player_left`] for a person who stays as a spectator, by their own wish or the
    /// server's, and by default calls it.
    fn player_became_spectator(&self, context: &mut Context<'_, G>, player: PlayerId) {
        self.player_left(context, player);
    }

    /// Runs on the server as a world with an [attachment](Game::attachment) begins, for each person in
    /// the match, and for one who has been silent for 3 s and [may return](crate::Server::issue_tickets).
    /// They see nothing for what can be minutes: keep them out of play.
    fn player_away(&self, context: &mut Context<'_, G>, player: PlayerId) {}

    /// Runs on the server when a person who was away can play. Further worlds may have begun meanwhile.
    fn player_back(&self, context: &mut Context<'_, G>, player: PlayerId) {}

    /// Runs once where the object is spawned, after all of its batch exist.
    fn start(&self, context: &mut Context<'_, G>, this: &mut Self::Object) {}

    /// Runs every tick.
    fn tick(&self, context: &mut Context<'_, G>, this: &mut Self::Object) {}

    /// Runs once where the object is despawned, while all of its batch still exist. When
    /// [`Server::load`](crate::Server::load) ends a world, only lasting objects can be spawned here, and no event shows.
    fn destroy(&self, context: &mut Context<'_, G>, this: &mut Self::Object) {}
}

#[derive(Clone, Copy)]
pub(crate) enum Hook<'a> {
    WorldLoaded,
    Joined { player: PlayerId, name: &'a str, is_bot: bool },
    Left { player: PlayerId, is_spectating: bool },
    Away { player: PlayerId, is_away: bool },
    Tick,
    Start(NetId),
    Destroy(NetId),
}

/// A behaviour with its object type erased.
pub(crate) trait AnyBehaviour<G: Game>: Send {
    fn run(&self, context: &mut Context<'_, G>, hook: Hook<'_>);
}

pub(crate) fn is_bound<T: Networked>() -> bool {
    TypeId::of::<T>() != TypeId::of::<()>()
}

impl<G: Game, B: Behaviour<G>> AnyBehaviour<G> for B {
    fn run(&self, context: &mut Context<'_, G>, hook: Hook<'_>) {
        let bound = is_bound::<B::Object>();
        match hook {
            Hook::WorldLoaded => self.world_loaded(context),
            Hook::Joined { player, name, is_bot: false } => self.player_joined(context, player, name),
            Hook::Joined { player, name, is_bot: true } => self.bot_joined(context, player, name),
            Hook::Left { player, is_spectating: false } => self.player_left(context, player),
            Hook::Left { player, is_spectating: true } => self.player_became_spectator(context, player),
            Hook::Away { player, is_away: true } => self.player_away(context, player),
            Hook::Away { player, is_away: false } => self.player_back(context, player),
            Hook::Tick if bound => {
                // Spawns and despawns wait in the queue, so the indices stay valid.
                let count = context.world().table::<B::Object>().entries.len();
                context.lend_each(0..count, |context, this| self.tick(context, this));
            }
            Hook::Tick => self.tick(context, &mut crate::networked::value::from_words(&[])),
            Hook::Start(id) | Hook::Destroy(id) if bound => {
                let Some(index) = context.world().table::<B::Object>().index_of(id) else { return };
                context.lend_each(index..index + 1, |context, this| match hook {
                    Hook::Start(_) => self.start(context, this),
                    _ => self.destroy(context, this),
                });
            }
            Hook::Start(_) | Hook::Destroy(_) => {}
        }
    }
}
