//! Who is there, for whoever runs the server.

use super::seat::Seat;
use super::standing::Standing;
use super::{AddressGroup, ConnectionId, Server};
use crate::wire::printable;
use crate::{Game, PlayerId, ServerConfig, TickRate};
use std::time::Duration;

/// A player or a spectator, from their admission on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attendee<'a> {
    /// Their id.
    pub player: PlayerId,
    /// The name that they asked for, which may hold any character.
    pub name: &'a str,
    /// Whether they watch without a seat.
    pub is_spectator: bool,
    /// `None` while their place is held for them to reconnect.
    pub connection: Option<ConnectionId>,
    /// Smoothed. `None` while their place is held.
    pub round_trip: Option<Duration>,
    /// The address whose share their place counts toward.
    pub address: Option<AddressGroup>,
    /// Whether they are being sent an attachment.
    pub is_downloading: bool,
}

impl<'a> Attendee<'a> {
    fn new(player: PlayerId, standing: &'a Standing, seat: Option<&Seat>, rate: TickRate) -> Self {
        Self {
            player,
            name: &standing.name,
            is_spectator: standing.is_spectator,
            connection: seat.map(|it| it.connection),
            round_trip: seat.map(|it| it.round_trip(rate)),
            address: standing.address,
            is_downloading: seat.is_some_and(|it| it.upload().is_some()),
        }
    }
}

impl<G: Game> Server<G> {
    /// Everyone but the bots: those who are connected, and then those whose place is held.
    #[doc(hidden)]
    pub fn people(&self) -> impl Iterator<Item = Attendee<'_>> {
        let rate = self.config.tick_rate;
        self.standings().map(move |(player, it)| Attendee::new(player, it, self.seats.get(&player), rate))
    }

    /// The player or spectator on `connection`, once it has been let in.
    pub fn player_of(&self, connection: ConnectionId) -> Option<PlayerId> {
        self.seats.iter().find(|(_, seat)| seat.connection == connection).map(|(player, _)| *player)
    }

    /// How many bots play.
    pub fn bots(&self) -> u32 {
        self.roster.bots.len() as u32
    }

    /// The seats that are neither taken by a person nor held for one.
    pub fn free_seats(&self) -> u32 {
        let people = self.seats.len() + self.absences.held.len();
        self.config.max_players.saturating_sub(people as u32 - self.spectators())
    }

    /// Whether there is no connection and no held place. Such a server may go without
    /// [`Self::advance`] for any time, and then goes on from the tick at which it stopped.
    pub fn is_empty(&self) -> bool {
        self.connections.is_empty() && self.absences.held.is_empty()
    }

    /// The settings.
    pub fn config(&self) -> &ServerConfig {
        &self.config
    }

    /// Sends a person away and holds nothing for them. They are told why, now or when they try to reconnect.
    /// Returns whether there was one of that id.
    pub fn kick(&mut self, player: PlayerId, reason: &str) -> bool {
        if let Some(seat) = self.seats.get(&player) {
            self.close(seat.connection, reason);
        } else if self.absences.held.contains_key(&player) {
            self.absences.note_removal(player, reason);
            self.release(player, printable(reason));
        } else {
            return false;
        }
        true
    }

    /// From now on lets in only those who reconnect, and tells the others `reason`.
    pub fn refuse_newcomers(&mut self, reason: &str) {
        self.closed_for = Some(reason.to_owned());
    }

    pub(super) fn has_room_to_spectate(&self) -> bool {
        self.spectators() < self.config.max_spectators
    }

    pub(super) fn standing_of(&self, player: PlayerId) -> Option<&Standing> {
        let held = || self.absences.held.get(&player).map(|it| &it.standing);
        self.seats.get(&player).map(|it| &it.standing).or_else(held)
    }

    /// Those who are connected, and then those whose place is held.
    pub(super) fn standings(&self) -> impl Iterator<Item = (PlayerId, &Standing)> {
        let held = self.absences.held.iter().map(|(player, it)| (*player, &it.standing));
        self.seats.iter().map(|(player, it)| (*player, &it.standing)).chain(held)
    }

    fn spectators(&self) -> u32 {
        self.standings().filter(|(_, it)| it.is_spectator).count() as u32
    }
}
