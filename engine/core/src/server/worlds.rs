//! From one world to the next, with everyone staying seated.

use super::Server;
use crate::attachment::Attachment;
use crate::attachment::MAX_ATTACHMENT_BYTES;
use crate::wire::aside::Aside;
use crate::wire::handshake::WorldNotice;
use crate::wire::message;
use crate::{ConfigError, Game, PlayerId, Tick};

/// Leaves room for the rest of a welcome.
const MAX_SETUP_BYTES: usize = 16_000;
const LOAD_TIME_LIMIT_SECONDS: u32 = 30;

/// A game value whose setup and attachment are known to be small enough.
pub(super) struct Loadable<G> {
    pub game: G,
    pub setup: Vec<u8>,
    pub attachment: Option<Attachment>,
}

impl<G: Game> Loadable<G> {
    pub fn new(game: G) -> Result<Self, ConfigError> {
        let setup = message::encode(&game.setup()).filter(|setup| setup.len() <= MAX_SETUP_BYTES);
        let attachment = attachment_of(&game)?;
        Ok(Self { game, setup: setup.ok_or(ConfigError::SetupTooLarge)?, attachment })
    }
}

pub(super) fn attachment_of<G: Game>(game: &G) -> Result<Option<Attachment>, ConfigError> {
    match game.attachment() {
        Some(bytes) if bytes.len() > MAX_ATTACHMENT_BYTES => {
            Err(ConfigError::AttachmentTooLarge(bytes.len()))
        }
        bytes => Ok(bytes.map(|bytes| Attachment { id: game.attachment_id(&bytes), bytes })),
    }
}

impl<G: Game> Server<G> {
    /// Goes on with another game value, such as the next map. Players keep their seats and ids.
    ///
    /// Every object is despawned, except those of [lasting](crate::Declared::lasting) types, and the
    /// world-loaded hooks run again. Each client has no scene for about a round trip, or until it has the
    /// [attachment](Game::attachment), and then a [first](crate::Scene::is_first) one.
    ///
    /// # Errors
    /// If the game's setup or attachment is too large. Nothing has changed then.
    pub fn load(&mut self, game: G) -> Result<(), ConfigError> {
        Loadable::new(game).map(|next| self.begin_world(next))
    }

    /// Lets clients fetch the [attachment](Game::attachment) of `game` while they play on, so that they have
    /// it, or part of it, when it is [loaded](Self::load). Call it once, as when a result begins to show.
    ///
    /// # Errors
    /// If the attachment is too large.
    pub fn preload(&mut self, game: &G) -> Result<(), ConfigError> {
        attachment_of(game).map(|next| next.into_iter().for_each(|it| self.set_upcoming(it)))
    }

    /// The world's attachment, and the next world's.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.attachment.iter().chain(&self.downloads.upcoming)
    }

    pub(super) fn begin_world(&mut self, Loadable { game, setup, attachment }: Loadable<G>) {
        self.simulation.replace_world(game);
        let (number, begins) = (self.notice.number.wrapping_add(1), self.tick() + 1);
        self.notice = WorldNotice { number, begins, setup, attachment: attachment.as_ref().map(|it| it.id) };
        (self.attachment, self.watched, self.was_edited) = (attachment, None, true);
        self.downloads.upcoming = None;
        let aside = Aside::Load(self.notice.clone());
        for seat in self.seats.values_mut() {
            seat.end_fetch(&self.replication.events, self.beat);
            seat.begin_world(&self.notice, self.beat);
            self.outbox.push_back((seat.connection, seat.asides.pack(&aside, true)));
        }
        self.leave_held_out_of_new_world();
        self.seats.keys().copied().collect::<Vec<_>>().into_iter().for_each(|player| self.settle(player));
    }

    pub(super) fn note_loaded(&mut self, player: PlayerId, begins: Tick) {
        if let Some(seat) = self.seats.get_mut(&player).filter(|seat| seat.fetch.is_none()) {
            seat.loading.take_if(|loading| loading.tick == Some(begins));
        }
    }

    pub(super) fn close_slow_loaders(&mut self) {
        let limit = LOAD_TIME_LIMIT_SECONDS * self.config.tick_rate.hz();
        let slow = self
            .seats
            .values()
            .filter(|seat| seat.loading.is_some_and(|it| self.beat.since(it.since) > limit));
        for (connection, is_fetching) in
            slow.map(|it| (it.connection, it.fetch.is_some())).collect::<Vec<_>>()
        {
            self.close(
                connection,
                match is_fetching {
                    true => "the client's download made no progress for 30 s",
                    false => "the client took too long to load the match",
                },
            );
        }
    }
}
