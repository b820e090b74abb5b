//! The server's messages: the welcome, and all that comes in order after it.

use super::worlds::Origin;
use super::{Client, seat::Seat};
use crate::wire::aside::Aside;
use crate::wire::handshake::Welcome;
use crate::wire::message;
use crate::{Game, ServerConfig};
use std::time::Duration;

pub(super) const NONSENSE: &str = "the server sent a message that this client cannot understand";

impl<G: Game> Client<G> {
    pub(super) fn take_message(&mut self, message: &[u8], now: Duration) -> Result<(), String> {
        let Some(seat) = self.seat.as_mut().filter(|_| !self.is_cut_off) else {
            return self.take_welcome(message, now);
        };
        let aside = match message::decode_start(message).ok_or(NONSENSE)? {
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
            Some(Aside::Upcoming { offer, attachment }) => self.fetcher.begin_upcoming(offer, attachment)?,
            Some(Aside::Switched { to_spectator, loss }) => {
                seat.switch(to_spectator);
                (seat.standing.loss, seat.standing.inactivity_warning) = (loss, None);
            }
            Some(Aside::InactivityWarning(seconds)) => seat.standing.inactivity_warning = seconds,
            Some(Aside::SwitchRefused(refusal)) => seat.standing.refusal = Some(refusal),
            Some(Aside::FreeSeats(count)) => seat.standing.free_seats = count,
            Some(aside) => seat.asides.receive(aside, &self.schema)?,
            None => {}
        }
        Ok(())
    }

    fn take_welcome(&mut self, message: &[u8], at: Duration) -> Result<(), String> {
        let Welcome { player, tick, beat, seed, info, world, is_spectator, is_return, ticket } =
            message::decode(message).ok_or(NONSENSE)?;
        info.netcode.validate().map_err(|_| NONSENSE)?;
        self.origin = Origin { seed, tick, beat, at };
        self.ticket = ticket.map(|(it, window)| (it, window.min(ServerConfig::MAX_RECONNECT_WINDOW)));
        let mut seat = Seat::new(self.schema.clone(), (player, is_spectator), info, tick, at);
        if let Some(before) = &self.seat {
            seat.carry_totals_from(before);
            seat.stats.reconnects += 1;
            seat.stats.places_lost += u64::from(!is_return);
        }
        (self.seat, self.session, self.is_cut_off) = (Some(seat), None, false);
        match world.attachment {
            // The server waits for no word then.
            None => self.begin_session(G::from_setup(message::decode(&world.setup).ok_or(NONSENSE)?)?),
            Some(_) => self.await_world(&world)?,
        }
        Ok(())
    }
}
