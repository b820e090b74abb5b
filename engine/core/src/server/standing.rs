//! Players and spectators, and what the rules are told of them.
//!
//! A client keeps its id and its standing from its first welcome to its leaving. Whether it holds a seat,
//! has the world's attachment and is heard from can each change; [`Server::settle`] tells the rules the outcome.

use super::inactivity::Inactivity;
use super::turns::StallDebt;
use super::{AddressGroup, Server, ServerEvent};
use crate::interest::Viewer;
use crate::rate_limit::{Bucket, NAME_CHANGES};
use crate::simulation::game::Command;
use crate::spectating::Vantage;
use crate::wire::printable;
use crate::{Game, JoinRequest, PlayerId, Tick};
use std::time::Duration;

/// How a client stands in the rules.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Presence {
    /// It has yet to get its first world's attachment.
    #[default]
    Arriving,
    Spectating,
    Playing,
    /// A player who is getting a later world's attachment, or is silent.
    Away,
}

#[derive(Default)]
pub(super) struct Standing {
    pub name: String,
    pub is_spectator: bool,
    /// The one that it was admitted from, also after it has returned from another.
    pub address: Option<AddressGroup>,
    /// The beat at which it took its seat, or its place among the spectators.
    pub placed_at: Tick,
    pub presence: Presence,
    pub vantage: Vantage,
    /// The beat of its last packet.
    pub heard_at: Tick,
    pub is_silent: bool,
    pub stalls: StallDebt,
    pub inactivity: Inactivity,
    pub switches: Bucket,
    pub name_changes: Bucket,
    /// A spectator who was refused a seat, or displaced from one.
    pub wants_seat: bool,
    /// A spectator who could have a seat of an address that is over its share.
    pub can_displace: bool,
    pub told_free_seats: Option<u32>,
}

impl Standing {
    pub fn new(request: JoinRequest, address: Option<AddressGroup>, beat: Tick) -> Self {
        let JoinRequest { name, is_spectator, .. } = request;
        Self { name, is_spectator, address, placed_at: beat, ..Self::default() }
    }

    /// What was said on an earlier connection may not have arrived, and is said again.
    pub fn note_welcome(&mut self, beat: Tick) {
        (self.heard_at, self.vantage, self.told_free_seats) = (beat, Vantage::default(), None);
    }

    /// Drops a name that is too long or comes too soon, as no honest client's does.
    pub fn set_name(&mut self, name: String, now: Duration) {
        if name.len() <= JoinRequest::MAX_TEXT_BYTES
            && self.name_changes.admit(1, NAME_CHANGES.lenient(), now)
        {
            self.name = name;
        }
    }

    /// What the rules are told of that, if anything.
    pub fn fall_silent(&mut self, player: PlayerId) -> Option<Command> {
        self.is_silent = true;
        (self.presence == Presence::Playing).then(|| {
            self.presence = Presence::Away;
            Command::Away { player, is_away: true }
        })
    }

    /// Whether the rules know of this client.
    pub fn has_joined(&self) -> bool {
        matches!(self.presence, Presence::Playing | Presence::Away)
    }
}

impl<G: Game> Server<G> {
    /// Brings the rules and the log up to date with a client.
    pub(super) fn settle(&mut self, player: PlayerId) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        let (connection, standing, commands) =
            (seat.connection, &mut seat.standing, &mut self.roster.commands);
        let presence = match (seat.fetch.is_some() || standing.is_silent, standing.is_spectator) {
            (true, false) if standing.has_joined() => Presence::Away,
            (true, _) if !standing.has_joined() => return,
            (_, true) => Presence::Spectating,
            (_, false) => Presence::Playing,
        };
        let (had_joined, name) = (standing.has_joined(), printable(&standing.name));
        if std::mem::replace(&mut standing.presence, presence) == presence {
            return;
        }
        if presence == Presence::Spectating {
            if had_joined {
                self.dismiss(player, true);
            }
            self.report(ServerEvent::Spectating { connection, player, name });
        } else if had_joined {
            commands.push(Command::Away { player, is_away: presence == Presence::Away });
        } else {
            commands.push(Command::Join { player, name: standing.name.clone(), is_bot: false });
            self.report(ServerEvent::Joined { connection, player, name });
        }
    }

    /// Takes a player out of the rules.
    pub(super) fn dismiss(&mut self, player: PlayerId, is_spectating: bool) {
        self.hear_out(player);
        self.roster.commands.push(Command::Leave { player, is_spectating });
    }

    /// What a client said before it went still counts.
    pub(super) fn hear_out(&mut self, player: PlayerId) {
        let calls = self.seats.get_mut(&player).into_iter().flat_map(|seat| seat.calls.due(Tick(u32::MAX)));
        self.roster.commands.extend(calls.map(|call| Command::Call { sender: player, call }));
    }

    /// What each client that has arrived may see. The game is asked only about players that it knows.
    pub(super) fn viewers(&self) -> impl Iterator<Item = Option<Viewer>> {
        let state = &self.simulation.state;
        let has_joined = |player| {
            self.roster.bots.contains_key(&player)
                || self.standing_of(player).is_some_and(Standing::has_joined)
        };
        let viewer = move |player: PlayerId, standing: &Standing| match (standing.presence, standing.vantage)
        {
            (Presence::Arriving, _) => None,
            (Presence::Playing | Presence::Away, _) => Some(Viewer {
                area: state.game.view(&state.world, player),
                groups: state.game.groups(&state.world, player),
            }),
            (_, Vantage::Player(followed)) if has_joined(followed) => {
                Some(Viewer { area: state.game.view(&state.world, followed), groups: 0 })
            }
            (_, Vantage::Area(area)) => Some(Viewer { area: Some(area), groups: 0 }),
            _ => Some(Viewer::default()),
        };
        self.seats.iter().map(move |(player, seat)| viewer(*player, &seat.standing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_are_too_long_or_too_frequent_are_dropped() {
        let mut standing = Standing::new(JoinRequest::new("Ada"), None, Tick(0));
        standing.set_name("x".repeat(JoinRequest::MAX_TEXT_BYTES + 1), Duration::ZERO);
        assert_eq!(standing.name, "Ada");
        (1..=9).for_each(|number| standing.set_name(format!("Ada {number}"), Duration::ZERO));
        assert_eq!(standing.name, "Ada 3");
    }
}
