//! From one world to the next, with everyone staying seated.

use super::Server;
use crate::wire::aside::Aside;
use crate::wire::control;
use crate::{ConfigError, Game, PlayerId, Tick};

/// Leaves room for the rest of a welcome.
const MAX_SETUP_BYTES: usize = 16_000;
const LOAD_TIME_LIMIT_SECONDS: u32 = 30;

/// A game value whose setup is known to fit a message.
pub(super) struct Loadable<G> {
    pub game: G,
    pub setup: Vec<u8>,
}

impl<G: Game> Loadable<G> {
    pub fn new(game: G) -> Result<Self, ConfigError> {
        let setup = control::encode(&game.setup()).filter(|setup| setup.len() <= MAX_SETUP_BYTES);
        Ok(Self { game, setup: setup.ok_or(ConfigError::SetupTooLarge)? })
    }
}

impl<G: Game> Server<G> {
    /// Goes on with another game value, such as the next map. Players keep their seats and ids.
    ///
    /// Every object is despawned, except those of [lasting](crate::Declared::lasting) types, and the
    /// world-loaded hooks run again. Each client has no scene for about a round trip, and then a
    /// [first](crate::Scene::is_first) one.
    ///
    /// # Errors
    /// If the game's setup does not fit a message. Nothing has changed then.
    pub fn load(&mut self, game: G) -> Result<(), ConfigError> {
        Loadable::new(game).map(|next| self.begin_world(next))
    }

    pub(super) fn begin_world(&mut self, Loadable { game, setup }: Loadable<G>) {
        self.simulation.replace_world(game);
        (self.world_begins, self.watched, self.was_edited) = (self.tick() + 1, None, true);
        let aside = Aside::Load { begins: self.world_begins, setup: setup.clone() };
        self.setup = setup;
        for seat in self.seats.values_mut() {
            // Datagrams overtake messages, and the new objects mean nothing with the old game value.
            seat.begin_loading(Some(self.world_begins), self.beat);
            self.outbox.push_back((seat.connection, seat.asides.pack(&aside, true)));
        }
    }

    pub(super) fn note_loaded(&mut self, player: PlayerId, begins: Tick) {
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.loading.take_if(|loading| loading.tick == Some(begins));
        }
    }

    pub(super) fn close_slow_loaders(&mut self) {
        let limit = LOAD_TIME_LIMIT_SECONDS * self.config.tick_rate.hz();
        let slow = self
            .seats
            .values()
            .filter(|seat| seat.loading.is_some_and(|it| self.beat.since(it.since) > limit));
        for connection in slow.map(|seat| seat.connection).collect::<Vec<_>>() {
            self.close(connection, "the client took too long to load the match");
        }
    }
}
