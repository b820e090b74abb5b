//! Loads the first world and each later one, once its attachment is available.

use super::MALFORMED;
use crate::Game;
use crate::client::Client;
use crate::client::netcode::AnyNetcode;
use crate::primitives::message;
use crate::simulation::attachment::{Attachment, AttachmentId, Download};
use crate::wire::control::{ControlMessage, DownloadStep};
use crate::wire::handshake::WorldInfo;
use bytes::Bytes;

impl<G: Game> Client<G> {
    /// While an [attachment](Game::attachment) is on its way, how much of it has arrived, from 0 to 1.
    pub fn download_progress(&self) -> Option<f32> {
        self.download().map(Download::fraction)
    }

    /// The progress of the next world's [attachment](Game::attachment) while it downloads. There is no scene
    /// meanwhile.
    pub fn download(&self) -> Option<Download> {
        self.downloader.progress().filter(|_| !self.is_closed())
    }

    /// The attachment that the next frame will ask the server for, unless it is
    /// [supplied](Self::supply_attachment) first. A cache looks here between packets and a frame.
    pub fn wanted_attachment(&self) -> Option<AttachmentId> {
        self.downloader.wanted().filter(|_| !self.is_closed())
    }

    /// Offers the wanted attachment. Returns false, and changes nothing, if `bytes` do not match its hash.
    pub fn supply_attachment(&mut self, bytes: Bytes) -> bool {
        self.supply(Attachment::new(bytes))
    }

    /// A downloaded attachment that proved playable, for a cache to keep. Each is returned once.
    pub fn poll_downloaded(&mut self) -> Option<(AttachmentId, Bytes)> {
        self.downloader.downloaded.take().map(|it| (it.id, it.bytes))
    }

    pub(crate) fn supply(&mut self, attachment: Attachment) -> bool {
        let is_taken = !self.is_closed() && self.downloader.supply(attachment);
        if is_taken && let Err(reason) = self.enter_if_ready() {
            self.close(&reason);
        }
        is_taken
    }

    pub(super) fn await_world(&mut self, world: &WorldInfo) -> Result<(), String> {
        self.downloader.begin(world)?;
        if world.attachment.is_some() { self.enter_if_ready() } else { self.enter(world, None) }
    }

    pub(super) fn enter_if_ready(&mut self) -> Result<(), String> {
        let Some((world, attachment)) = self.downloader.poll_ready() else { return Ok(()) };
        self.enter(&world, Some(attachment)).inspect_err(|_| self.downloader.downloaded = None)
    }

    fn enter(&mut self, world: &WorldInfo, attachment: Option<Bytes>) -> Result<(), String> {
        let setup = message::decode(&world.setup).ok_or(MALFORMED)?;
        let game = match attachment {
            Some(attachment) => G::from_setup_and_attachment(setup, attachment)?,
            None => G::from_setup(setup)?,
        };
        match &mut self.netcode {
            Some(netcode) => netcode.replace_game(game),
            None => self.start_netcode(game),
        }
        if let (Some(joined), Some(netcode)) = (&mut self.joined, &mut self.netcode) {
            if world.attachment.is_some() {
                let step = DownloadStep::Done;
                joined.send_control(&ControlMessage::Download { world: world.number, step });
            }
            netcode.load(joined, world.begins);
        }
        Ok(())
    }

    pub(super) fn start_netcode(&mut self, game: G) {
        self.netcode = self.joined.as_ref().map(|joined| AnyNetcode::new(game, joined));
    }
}
