//! A client's connection: the server's welcome, and the control messages that follow it.

mod close;
pub mod downloader;
mod reconnect;
mod spectating;
mod worlds;

use super::Client;
use super::joined::JoinedState;
use crate::primitives::message;
use crate::wire::control::ControlMessage;
use crate::wire::handshake::Welcome;
use crate::{Game, ServerConfig};
use std::time::Duration;

const MALFORMED: &str = "the server sent a message that this client cannot understand";

impl<G: Game> Client<G> {
    pub(super) fn receive_message(&mut self, bytes: &[u8], now: Duration) -> Result<(), String> {
        let Some(joined) = self.joined.as_mut().filter(|_| !self.is_disconnected) else {
            return self.receive_welcome(bytes, now);
        };
        let message = match message::decode_start(bytes).ok_or(MALFORMED)? {
            (ControlMessage::AttachmentPart, part) => {
                self.downloader.receive_part(part)?;
                return self.enter_if_ready();
            }
            (message, []) => message,
            _ => return Err(MALFORMED.into()),
        };
        if let Some(netcode) = &mut self.netcode
            && netcode.receive_control(joined, &message)?
        {
            return Ok(());
        }
        match message {
            ControlMessage::LoadWorld(world) => {
                joined.clear_scene();
                self.await_world(&world)?;
            }
            ControlMessage::PreloadOffer { offer, attachment } => {
                self.downloader.preload(offer, attachment)?
            }
            ControlMessage::Switched { to_spectator, loss } => {
                let seat = &mut joined.seat;
                (seat.is_spectator, seat.loss, seat.inactivity_warning) = (to_spectator, loss, None);
                // Watches start over, since they decide at an object's start whether it is the local player's.
                joined.clear_scene();
            }
            ControlMessage::InactivityWarning(seconds) => joined.seat.inactivity_warning = seconds,
            ControlMessage::SwitchRefused(refusal) => joined.seat.refusal = Some(refusal),
            ControlMessage::FreeSeats(count) => joined.seat.free_seats = count,
            other => joined.control.receive(other, &self.schema)?,
        }
        Ok(())
    }

    fn receive_welcome(&mut self, bytes: &[u8], at: Duration) -> Result<(), String> {
        let welcome: Welcome = message::decode(bytes).ok_or(MALFORMED)?;
        welcome.info.netcode.validate().map_err(|_| MALFORMED)?;
        let mut joined = JoinedState::new(self.schema.clone(), &welcome, at);
        let Welcome { world, is_return, ticket, .. } = welcome;
        self.ticket = ticket.map(|(it, window)| (it, window.min(ServerConfig::MAX_RECONNECT_WINDOW)));
        if let Some(before) = &self.joined {
            joined.carry_totals_from(before);
            joined.stats.reconnects += 1;
            joined.stats.places_lost += u64::from(!is_return);
        }
        (self.joined, self.netcode, self.is_disconnected) = (Some(joined), None, false);
        match world.attachment {
            // With no attachment, the server expects no `Loaded` message.
            None => self.start_netcode(G::from_setup(message::decode(&world.setup).ok_or(MALFORMED)?)?),
            Some(_) => self.await_world(&world)?,
        }
        Ok(())
    }
}
