//! Decides who gets a seat or a spectator's place, and who loses one.

mod fair_share;

pub(super) use fair_share::MAX_SHARE;
pub use fair_share::fair_share;

use super::clients::{Clients, Presence};
use super::ids::JoinOrigin;
use super::outbox::{JoinRefusal, RefusalCause, ServerEvent};
use super::simulation::ServerSim;
use crate::primitives::rate_limit::RateLimit;
use crate::wire::control::ControlMessage;
use crate::wire::spectating::{SeatLoss, SeatRefusal};
use crate::{Game, PlayerId, ServerConfig, Tick};
use fair_share::FairShare;
use std::time::Duration;

const SEAT_SWITCHES: RateLimit = RateLimit::new(0.2, 3);
/// A newcomer who found the match full is assumed to be waiting for this long.
const WAITING_SECONDS: u32 = 60;
/// How much warning an inactive player gets, unless the limit itself is short.
const WARNING_SECONDS: u32 = 15;
const SPECTATOR_DISPLACED: &str =
    "your place went to a newcomer, since the server is full and many spectators are from your address";

/// A seat or a spectator's place that a client can have.
pub(super) enum Vacancy {
    Free,
    Displacing(PlayerId, SeatLoss),
}

pub(super) struct SeatPolicy {
    max_players: u32,
    max_spectators: u32,
    inactivity_limit: Option<Duration>,
    pub fair_share: FairShare,
    /// The tick count at which a newcomer was last refused a seat.
    refused_at: Option<Tick>,
}

impl SeatPolicy {
    pub fn new(config: &ServerConfig) -> Self {
        let ServerConfig { max_players, max_spectators, inactivity_limit, .. } = *config;
        let fair_share = FairShare::new(config);
        Self { max_players, max_spectators, inactivity_limit, fair_share, refused_at: None }
    }

    pub fn free_seats<G: Game>(&self, clients: &Clients<G>) -> u32 {
        self.free_places(false, clients)
    }

    fn free_places<G: Game>(&self, is_spectator: bool, clients: &Clients<G>) -> u32 {
        let taken = clients.states().filter(|it| it.is_spectator == is_spectator).count() as u32;
        if is_spectator { self.max_spectators } else { self.max_players }.saturating_sub(taken)
    }

    pub fn find_place<G: Game>(
        &self,
        origin: JoinOrigin,
        is_spectator: bool,
        clients: &Clients<G>,
    ) -> Option<Vacancy> {
        match self.free_places(is_spectator, clients) {
            0 => match self.fair_share.who_yields(origin, is_spectator, clients) {
                Some(player) => Some(Vacancy::Displacing(player, SeatLoss::OverShare)),
                None if origin.has_reservation && !is_spectator => {
                    newest_without_reservation(clients).map(|it| Vacancy::Displacing(it, SeatLoss::Reserved))
                }
                None => None,
            },
            _ => Some(Vacancy::Free),
        }
    }

    /// Frees a place for a newcomer if need be. A refusal says so if the other kind of place can be had.
    pub fn make_room<G: Game>(
        &mut self,
        origin: JoinOrigin,
        is_spectator: bool,
        clients: &mut Clients<G>,
        sim: &ServerSim<G>,
    ) -> Result<(), JoinRefusal> {
        if let Some(vacancy) = self.find_place(origin, is_spectator, clients) {
            self.vacate(vacancy, clients, sim);
            return Ok(());
        }
        if !is_spectator {
            self.refused_at = Some(sim.tick_count());
        }
        let reason = match (is_spectator, self.max_spectators) {
            (false, _) => format!("the server is full ({} players)", self.max_players),
            (true, 0) => "the server takes no spectators".to_owned(),
            (true, limit) => format!("the server has no room for more spectators ({limit})"),
        };
        let hint = if is_spectator { ", but a seat is free" } else { ", but you can spectate" };
        let hint = self.find_place(origin, !is_spectator, clients).map_or("", |_| hint);
        Err((RefusalCause::Full, reason + hint))
    }

    /// Handles a client's request to take a seat, or to give one up.
    pub fn request_switch<G: Game>(
        &self,
        player: PlayerId,
        to_spectator: bool,
        now: Duration,
        clients: &mut Clients<G>,
        sim: &ServerSim<G>,
    ) {
        let Some(state) = clients.state_of(player).filter(|it| it.is_spectator != to_spectator) else {
            return;
        };
        let vacancy = self.find_place(state.origin(), to_spectator, clients);
        let Some(client) = clients.connected.get_mut(&player) else { return };
        let refusal = match vacancy {
            None if to_spectator => SeatRefusal::NoRoomToSpectate,
            None => {
                client.state.wants_seat = true;
                SeatRefusal::NoFreeSeat
            }
            Some(_) if client.state.seat_switches.take(1, SEAT_SWITCHES, now).is_err() => {
                SeatRefusal::TooFast
            }
            Some(vacancy) => {
                // In this order, a displaced client can have the place that this one leaves, and the rules see
                // its leave before this one's join.
                client.switch_place(to_spectator, None, sim.tick_count(), &mut clients.outbox);
                self.vacate(vacancy, clients, sim);
                return clients.update_presence(player);
            }
        };
        client.send(&ControlMessage::SwitchRefused(refusal), &mut clients.outbox);
    }

    fn vacate<G: Game>(&self, vacancy: Vacancy, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        let Vacancy::Displacing(player, loss) = vacancy else { return };
        if clients.state_of(player).is_some_and(|it| it.is_spectator) {
            clients.kick(player, SPECTATOR_DISPLACED, sim);
        } else {
            self.unseat(player, loss, clients, sim);
        }
    }

    /// Makes a player a spectator, or kicks them if they cannot be one.
    fn unseat<G: Game>(
        &self,
        player: PlayerId,
        loss: SeatLoss,
        clients: &mut Clients<G>,
        sim: &ServerSim<G>,
    ) {
        let (client, reason) = (clients.connected.get(&player), loss.to_string());
        let Some(vacancy) = client.and_then(|it| self.find_place(it.state.origin(), true, clients)) else {
            clients.kick(player, &reason, sim);
            return;
        };
        self.vacate(vacancy, clients, sim);
        let Some(client) = clients.connected.get_mut(&player) else { return };
        clients.outbox.report(ServerEvent::Unseated { connection: client.connection, player, reason });
        client.switch_place(true, Some(loss), sim.tick_count(), &mut clients.outbox);
        clients.update_presence(player);
    }

    /// Warns and then unseats players who have stopped playing. It runs once a second.
    pub fn unseat_inactive<G: Game>(&self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        let Some(limit) = self.inactivity_limit else { return };
        let (limit, free_seats) = (limit.as_secs_f32().ceil() as u32, self.free_seats(clients));
        let notice = WARNING_SECONDS.min(limit.div_ceil(2));
        let waiting_ticks = WAITING_SECONDS * sim.rate().hz();
        let is_seat_wanted = self.refused_at.is_some_and(|at| sim.tick_count().since(at) <= waiting_ticks)
            || clients.connected.values().any(|it| it.state.wants_seat);
        let limit = if free_seats == 0 && is_seat_wanted { limit / 2 } else { limit };
        // While seats are free, it is not worth disturbing a lone player or kicking anyone.
        let is_lone = self.max_players - free_seats == 1;
        let is_tolerated = free_seats > 0 && (is_lone || self.free_places(true, clients) == 0);

        let mut overdue = Vec::new();
        for client in clients.connected.values_mut().filter(|it| it.state.presence == Presence::Playing) {
            let is_waiting = sim.state().game.is_waiting(&sim.state().world, client.state.player);
            let inactivity = &mut client.state.inactivity;
            inactivity.seconds = if is_tolerated { 0 } else { inactivity.seconds + u32::from(!is_waiting) };
            let is_due = !is_tolerated && inactivity.seconds + notice >= limit;
            let warning = is_due.then(|| inactivity.warning.map_or(notice, |left| left.saturating_sub(1)));
            if warning == Some(0) {
                overdue.push(client.state.player);
            } else if std::mem::replace(&mut inactivity.warning, warning) != warning {
                client.send(&ControlMessage::InactivityWarning(warning), &mut clients.outbox);
            }
        }
        overdue.into_iter().for_each(|player| self.unseat(player, SeatLoss::Inactive, clients, sim));
    }

    /// It runs only once a second, since it counts every address's seats for each spectator.
    pub fn update_who_can_displace<G: Game>(&self, clients: &mut Clients<G>) {
        if self.free_seats(clients) > 0 {
            return;
        }
        let spectators = clients.connected.values().map(|it| &it.state).filter(|it| it.is_spectator);
        let can_displace = |origin| self.find_place(origin, false, clients).is_some();
        let changed = spectators.filter(|it| it.can_displace != can_displace(it.origin()));
        for player in changed.map(|it| it.player).collect::<Vec<_>>() {
            clients.connected.entry(player).and_modify(|it| it.state.can_displace ^= true);
        }
    }

    /// Tells each spectator how many seats it could take, if that has changed.
    pub fn announce_free_seats<G: Game>(&self, clients: &mut Clients<G>) {
        let free = self.free_seats(clients);
        for client in clients.connected.values_mut().filter(|it| it.state.is_spectator) {
            let free = free.max(client.state.can_displace.into());
            if client.state.told_free_seats.replace(free) != Some(free) {
                client.send(&ControlMessage::FreeSeats(free), &mut clients.outbox);
            }
        }
    }
}

/// A held seat goes before that of someone who is there.
fn newest_without_reservation<G: Game>(clients: &Clients<G>) -> Option<PlayerId> {
    let seated = clients.states().filter(|it| !it.is_spectator && !it.has_reservation);
    let newest =
        seated.max_by_key(|it| (!clients.connected.contains_key(&it.player), it.placed_at, it.player));
    newest.map(|it| it.player)
}
