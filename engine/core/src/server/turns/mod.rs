//! The referee of the input-only netcodes: it decides when a tick is confirmed, simulates it, and
//! passes on its turn. A confirmed tick is never revised.

mod log;
mod relay;
mod stalls;
mod states;

pub(super) use log::TurnLog;
pub(super) use relay::Relay;
pub(super) use stalls::StallDebt;

use super::{Seat, Server};
use crate::input::input_words;
use crate::state::value::from_words;
use crate::wire::segment::{Awaited, Segment};
use crate::wire::snapshot::SnapshotHeader;
use crate::wire::turn::Turn;
use crate::{Game, Netcode, Packet, PlayerId};

/// A player who sends no input for this long is dropped.
const IDLE_SECONDS: u32 = 5;
/// Turns are kept for longer, so that whoever is still seated can be sent what they lack.
const KEPT_SECONDS: u32 = IDLE_SECONDS + 3;

impl<G: Game> Server<G> {
    /// Confirms the ticks that the netcode allows at this beat.
    pub(super) fn confirm_turns(&mut self) {
        self.drop_idle_players();
        let rate = self.config.tick_rate;
        while self.tick() < self.beat {
            let is_complete = self.awaited().next().is_none();
            match self.config.netcode {
                Netcode::Lockstep { .. } | Netcode::Adaptive => {
                    // One a beat: time that was lost in waiting is let go.
                    if is_complete {
                        self.seats.values_mut().for_each(|seat| seat.standing.stalls.note_tick());
                        self.run_turn();
                    } else {
                        self.drop_stallers();
                    }
                    break;
                }
                Netcode::Rollback { window, .. }
                    if !is_complete && self.beat - rate.ticks_covering(window) <= self.tick() =>
                {
                    break;
                }
                _ => self.run_turn(),
            }
        }
        self.turns.end_beat(KEPT_SECONDS * rate.hz());
    }

    /// The players whose input for the next tick is missing.
    fn awaited(&self) -> impl Iterator<Item = PlayerId> {
        let seats = self.seats.iter().filter(|(_, seat)| seat.inputs.newest <= self.tick());
        seats.filter(|(_, seat)| seat.relay().is_some_and(|it| it.is_in_step)).map(|(player, _)| *player)
    }

    fn run_turn(&mut self) {
        self.gather_inputs();
        let mut scratch = Vec::new();
        let inputs = self.simulation.state.inputs.iter_mut().map(|(player, input)| {
            let words = input_words(input, &mut scratch);
            // Just what clients will read.
            *input = from_words(&words);
            (*player, words)
        });
        let (inputs, commands) = (inputs.collect(), self.roster.commands.clone());
        self.simulate();

        let interval = self.config.tick_rate.ticks_covering(self.config.hash_interval).max(1);
        let hash = self.tick().0.is_multiple_of(interval).then(|| self.world().hash());
        let is_break = std::mem::take(&mut self.was_edited);
        self.turns.push(Turn { is_break, commands, inputs, hash }, &self.simulation.state.world.schema.input);
        self.send_states(is_break);
    }

    fn drop_idle_players(&mut self) {
        let (tick, limit, mut idle) = (self.tick(), IDLE_SECONDS * self.config.tick_rate.hz(), Vec::new());
        // One whose input is in cannot send more while the match waits for another.
        let players = self.seats.values_mut().filter(|it| !it.standing.is_spectator);
        for seat in players.filter(|it| it.loading.is_none() && it.inputs.newest <= tick) {
            let connection = seat.connection;
            if let Some(relay) = seat.relay_mut() {
                relay.idle_beats += 1;
                idle.extend((relay.idle_beats > limit).then_some(connection));
            }
        }
        idle.into_iter()
            .for_each(|it| self.end(it, Packet::Lost("no input reached the server for 5 s".into())));
    }

    /// Nobody is blamed while nobody else is ready.
    fn drop_stallers(&mut self) {
        let (tick, rate, mut over) = (self.tick(), self.config.tick_rate, Vec::new());
        let is_in_step = |seat: &Seat| seat.relay().is_some_and(|it| it.is_in_step);
        if self.seats.values().any(|seat| is_in_step(seat) && seat.inputs.newest > tick) {
            for seat in self.seats.values_mut().filter(|it| is_in_step(it) && it.inputs.newest <= tick) {
                over.extend(seat.standing.stalls.note_wait(rate).then_some(seat.connection));
            }
        }
        let reason = "this client's late inputs held the others up for too much of the time";
        over.into_iter().for_each(|it| self.close(it, reason));
    }

    pub(super) fn send_turns(&mut self) {
        let is_paused = self.config.netcode.pauses() && self.turns.end_before(1) == self.turns.end();
        let awaited: Awaited = self.awaited().filter(|_| is_paused).take(Awaited::new().capacity()).collect();
        let (beat, confirmed, due) = (self.beat, self.tick(), self.clock.due(self.beat));
        let fed = self.seats.values_mut().filter(|seat| seat.fetch.is_none());
        for seat in fed.filter(|seat| seat.relay().is_some_and(|it| it.is_due(beat))) {
            let (connection, input_ack, echo) = (seat.connection, seat.inputs.newest, seat.echo(due));
            seat.arrival = None;
            let header = SnapshotHeader { sequence: 0, tick: beat, predicted: 0, input_ack, echo };
            let segment = Segment { header, confirmed, awaited: awaited.clone(), offset: 0, bytes: &[] };
            if let Some(relay) = seat.relay_mut() {
                relay.write(&self.turns, segment, |bytes| {
                    self.outbox.push_back((connection, Packet::Datagram(bytes)))
                });
            }
        }
    }
}
