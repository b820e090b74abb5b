//! The size checks on a game value that is about to be loaded.

use crate::primitives::message;
use crate::simulation::attachment::{Attachment, MAX_ATTACHMENT_BYTES};
use crate::wire::handshake::WorldInfo;
use crate::{ConfigError, Game, Tick};

/// Leaves room for the rest of a welcome.
const MAX_SETUP_BYTES: usize = 16_000;

/// A game value whose setup and attachment are known to be small enough.
pub(in crate::server) struct NextWorld<G> {
    game: G,
    setup: Vec<u8>,
    pub attachment: Option<Attachment>,
}

impl<G: Game> NextWorld<G> {
    pub fn new(game: G) -> Result<Self, ConfigError> {
        let setup = message::encode(&game.setup()).filter(|setup| setup.len() <= MAX_SETUP_BYTES);
        let attachment = attachment_of(&game)?;
        Ok(Self { game, setup: setup.ok_or(ConfigError::SetupTooLarge)?, attachment })
    }

    /// The game value, and what clients are told of it.
    pub fn split(self, number: u32, begins: Tick) -> (G, WorldInfo) {
        let attachment = self.attachment.map(|it| it.id);
        (self.game, WorldInfo { number, begins, setup: self.setup, attachment })
    }
}

pub(in crate::server) fn attachment_of<G: Game>(game: &G) -> Result<Option<Attachment>, ConfigError> {
    match game.attachment() {
        Some(bytes) if bytes.len() > MAX_ATTACHMENT_BYTES => {
            Err(ConfigError::AttachmentTooLarge(bytes.len()))
        }
        bytes => Ok(bytes.map(|bytes| Attachment { id: game.attachment_id(&bytes), bytes })),
    }
}
