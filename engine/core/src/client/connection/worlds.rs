//! The way from one world to the next.

use super::messages::NONSENSE;
use super::{Client, snapshots::Snapshots, turns::Turns};
use crate::attachment::{Attachment, AttachmentId, Download};
use crate::wire::aside::{Aside, Fetching};
use crate::wire::handshake::WorldNotice;
use crate::wire::message;
use crate::{Game, Netcode, Tick};
use bytes::Bytes;
use std::time::Duration;

/// What a session is made from, which waits for the first game value.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub seed: u64,
    pub tick: Tick,
    pub beat: Tick,
    pub at: Duration,
}

impl<G: Game> Client<G> {
    /// While an [attachment](Game::attachment) is on its way, how much of it has arrived, from 0 to 1.
    pub fn download_progress(&self) -> Option<f32> {
        self.download().map(Download::share)
    }

    /// How far the next world's [attachment](Game::attachment) is, while the server sends it. There is no scene meanwhile.
    #[doc(hidden)]
    pub fn download(&self) -> Option<Download> {
        self.fetcher.progress().filter(|_| !self.is_closed())
    }

    /// The attachment that the next frame will ask the server for, unless it is
    /// [supplied](Self::supply_attachment) first. A cache looks here between packets and a frame.
    #[doc(hidden)]
    pub fn wanted_attachment(&self) -> Option<AttachmentId> {
        self.fetcher.wanted().filter(|_| !self.is_closed())
    }

    /// Offers the wanted attachment. Returns false, and changes nothing, if `bytes` do not match its name.
    #[doc(hidden)]
    pub fn supply_attachment(&mut self, bytes: Bytes) -> bool {
        self.supply(Attachment::new(bytes))
    }

    /// An attachment that has come from the server and proved playable, once, for a cache to keep.
    #[doc(hidden)]
    pub fn poll_downloaded(&mut self) -> Option<(AttachmentId, Bytes)> {
        self.fetcher.downloaded.take().map(|it| (it.id, it.bytes))
    }

    pub(crate) fn supply(&mut self, attachment: Attachment) -> bool {
        let is_taken = !self.is_closed() && self.fetcher.supply(attachment);
        if is_taken && let Err(reason) = self.enter_if_ready() {
            self.close(&reason);
        }
        is_taken
    }

    pub(super) fn await_world(&mut self, world: &WorldNotice) -> Result<(), String> {
        self.fetcher.begin(world)?;
        if world.attachment.is_some() { self.enter_if_ready() } else { self.enter(world, None) }
    }

    pub(super) fn enter_if_ready(&mut self) -> Result<(), String> {
        let Some((world, attachment)) = self.fetcher.poll_ready() else { return Ok(()) };
        self.enter(&world, Some(attachment)).inspect_err(|_| self.fetcher.downloaded = None)
    }

    fn enter(&mut self, world: &WorldNotice, attachment: Option<Bytes>) -> Result<(), String> {
        let setup = message::decode(&world.setup).ok_or(NONSENSE)?;
        let game = match attachment {
            Some(attachment) => G::from_setup_and_attachment(setup, attachment)?,
            None => G::from_setup(setup)?,
        };
        match &mut self.session {
            Some(session) => session.replace_game(game),
            None => self.begin_session(game),
        }
        if let (Some(seat), Some(session)) = (&mut self.seat, &mut self.session) {
            if world.attachment.is_some() {
                seat.tell_server(&Aside::Fetching { world: world.number, step: Fetching::Done });
            }
            session.load(seat, world.begins);
        }
        Ok(())
    }

    pub(super) fn begin_session(&mut self, game: G) {
        let (Some(seat), Origin { seed, tick, beat, at }) = (&self.seat, self.origin) else { return };
        self.session = Some(match seat.info.netcode {
            Netcode::Snapshots => Box::new(Snapshots::new(game, seat, seed, tick, at)),
            _ => Box::new(Turns::new(game, seat, seed, (tick, beat), at)),
        });
    }
}
