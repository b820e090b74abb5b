//! Players and spectators, and what the rules are told of them.
//!
//! A client keeps its id and its standing from its first welcome to its leaving. Whether it holds a seat,
//! has the world's attachment and is heard from can each change; [`Server::settle`] tells the rules the outcome.

use super::turns::StallDebt;
use super::{Server, ServerEvent};
use crate::interest::Viewer;
use crate::rate_limit::Bucket;
use crate::rate_limit::RateLimit;
use crate::simulation::game::Command;
use crate::spectating::{SeatRefusal, Vantage};
use crate::wire::aside::Aside;
use crate::wire::printable;
use crate::{Game, JoinRequest, PlayerId, Tick};
use std::time::Duration;

const SWITCHES: RateLimit = RateLimit::new(0.2, 3);

/// How a client stands in the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// It has yet to get its first world's attachment.
    Arriving,
    Spectating,
    Playing,
    /// A player who is getting a later world's attachment, or is silent.
    Away,
}

pub(super) struct Standing {
    pub name: String,
    pub is_spectator: bool,
    pub presence: Presence,
    pub vantage: Vantage,
    /// The beat of its last packet.
    pub heard_at: Tick,
    pub is_silent: bool,
    pub stalls: StallDebt,
    switches: Bucket,
    told_free_seats: Option<u32>,
}

impl Standing {
    pub fn new(JoinRequest { name, is_spectator, .. }: JoinRequest) -> Self {
        let (vantage, heard_at, is_silent, stalls, switches, told_free_seats) = Default::default();
        let presence = Presence::Arriving;
        Self { name, is_spectator, presence, vantage, heard_at, is_silent, stalls, switches, told_free_seats }
    }

    /// What was said on an earlier connection may not have arrived, and is said again.
    pub fn note_welcome(&mut self, beat: Tick) {
        (self.heard_at, self.vantage, self.told_free_seats) = (beat, Vantage::default(), None);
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
                self.dismiss(player);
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
    pub(super) fn dismiss(&mut self, player: PlayerId) {
        self.hear_out(player);
        self.roster.commands.push(Command::Leave { player });
    }

    /// What a client said before it went still counts.
    pub(super) fn hear_out(&mut self, player: PlayerId) {
        let calls = self.seats.get_mut(&player).into_iter().flat_map(|seat| seat.calls.due(Tick(u32::MAX)));
        self.roster.commands.extend(calls.map(|call| Command::Call { sender: player, call }));
    }

    pub(super) fn note_switch_wanted(&mut self, player: PlayerId, to_spectator: bool, now: Duration) {
        let (has_seat, can_spectate) = (self.free_seats() > 0, self.has_room_to_spectate());
        let Some(seat) = self.seats.get_mut(&player).filter(|it| it.standing.is_spectator != to_spectator)
        else {
            return;
        };
        let answer = match to_spectator {
            false if !has_seat => Aside::SwitchRefused(SeatRefusal::NoFreeSeat),
            true if !can_spectate => Aside::SwitchRefused(SeatRefusal::NoRoomToSpectate),
            _ if !seat.standing.switches.admit(1, SWITCHES, now) => {
                Aside::SwitchRefused(SeatRefusal::TooFast)
            }
            _ => {
                seat.standing.is_spectator = to_spectator;
                // A new player is waited for from their next input on.
                seat.relay_mut()
                    .into_iter()
                    .for_each(|relay| (relay.is_in_step, relay.idle_beats) = (false, 0));
                Aside::Switched { to_spectator }
            }
        };
        self.outbox.push_back((seat.connection, seat.asides.pack(&answer, true)));
        self.settle(player);
    }

    pub(super) fn tell_spectators_of_free_seats(&mut self) {
        let free = self.free_seats();
        for seat in self.seats.values_mut().filter(|seat| seat.standing.is_spectator) {
            if seat.standing.told_free_seats.replace(free) != Some(free) {
                self.outbox.push_back((seat.connection, seat.asides.pack(&Aside::FreeSeats(free), true)));
            }
        }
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
