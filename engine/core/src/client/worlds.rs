//! The server's messages: the welcome, and the way from one world to the next.

use super::seat::Seat;
use super::{Client, snapshots::Snapshots, turns::Turns};
use crate::attachment::Attachment;
use crate::attachment::{AttachmentId, Download};
use crate::wire::aside::{Aside, Fetching};
use crate::wire::control::{self, Welcome, WorldNotice};
use crate::{Game, Netcode, ServerConfig, Tick};
use bytes::Bytes;
use std::time::Duration;

const NONSENSE: &str = "the server sent a message that this client cannot understand";

/// What a session is made from, which waits for the first game value.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    seed: u64,
    tick: Tick,
    beat: Tick,
    at: Duration,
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

    pub(super) fn take_message(&mut self, message: &[u8], now: Duration) -> Result<(), String> {
        let Some(seat) = self.seat.as_mut().filter(|_| !self.is_cut_off) else {
            return self.take_welcome(message, now);
        };
        let aside = match control::decode_start(message).ok_or(NONSENSE)? {
            (Aside::AttachmentPart, part) => {
                self.fetcher.take_part(part)?;
                return self.enter_if_ready();
            }
            (aside, []) => aside,
            _ => return Err(NONSENSE.into()),
        };
        let aside = match &mut self.session {
            Some(session) => session.take(seat, aside)?,
            None => Some(aside),
        };
        match aside {
            Some(Aside::Load(world)) => {
                seat.clear_scene();
                self.await_world(&world)?;
            }
            Some(Aside::Switched { to_spectator }) => seat.switch(to_spectator),
            Some(Aside::SwitchRefused(refusal)) => seat.standing.refusal = Some(refusal),
            Some(Aside::FreeSeats(count)) => seat.standing.free_seats = count,
            Some(aside) => seat.asides.receive(aside, &self.schema)?,
            None => {}
        }
        Ok(())
    }

    fn take_welcome(&mut self, message: &[u8], at: Duration) -> Result<(), String> {
        let Welcome { player, tick, beat, seed, info, world, is_spectator, is_return, ticket } =
            control::decode(message).ok_or(NONSENSE)?;
        info.netcode.validate().map_err(|_| NONSENSE)?;
        self.origin = Origin { seed, tick, beat, at };
        self.ticket = ticket.map(|(it, window)| (it, window.min(ServerConfig::MAX_RECONNECT_WINDOW)));
        let mut seat = Seat::new(self.schema.clone(), (player, is_spectator), info, tick, at);
        if let Some(before) = &self.seat {
            (seat.stats, seat.inputs.presses_sent) = (before.stats, before.inputs.presses_sent);
            seat.stats.reconnects += 1;
            seat.stats.places_lost += u64::from(!is_return);
        }
        (self.seat, self.session, self.is_cut_off) = (Some(seat), None, false);
        match world.attachment {
            // The server waits for no word then.
            None => self.begin_session(G::from_setup(control::decode(&world.setup).ok_or(NONSENSE)?)?),
            Some(_) => self.await_world(&world)?,
        }
        Ok(())
    }

    fn await_world(&mut self, world: &WorldNotice) -> Result<(), String> {
        self.fetcher.begin(world)?;
        if world.attachment.is_some() { self.enter_if_ready() } else { self.enter(world, None) }
    }

    fn enter_if_ready(&mut self) -> Result<(), String> {
        let Some((world, attachment)) = self.fetcher.poll_ready() else { return Ok(()) };
        self.enter(&world, Some(attachment)).inspect_err(|_| self.fetcher.downloaded = None)
    }

    fn enter(&mut self, world: &WorldNotice, attachment: Option<Bytes>) -> Result<(), String> {
        let setup = control::decode(&world.setup).ok_or(NONSENSE)?;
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

    fn begin_session(&mut self, game: G) {
        let (Some(seat), Origin { seed, tick, beat, at }) = (&self.seat, self.origin) else { return };
        self.session = Some(match seat.info.netcode {
            Netcode::Snapshots => Box::new(Snapshots::new(game, seat, seed, tick, at)),
            _ => Box::new(Turns::new(game, seat, seed, (tick, beat), at)),
        });
    }
}
