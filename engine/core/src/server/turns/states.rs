//! Whole states, for clients that join, fall behind or diverge.

use crate::server::{Server, ServerEvent};
use crate::wire::aside::{Aside, MAX_CALL_BYTES};
use crate::wire::printable;
use crate::wire::whole_state::{MAX_STATE_BYTES, WholeState};
use crate::{Game, PlayerId, Tick};

impl<G: Game> Server<G> {
    /// Nobody waits for the player meanwhile.
    pub(in crate::server) fn note_state_wanted(&mut self, player: PlayerId, disputed: Option<Tick>) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        seat.begin_loading(None, self.beat);
        if let Some(relay) = seat.relay_mut() {
            (relay.wants_state, relay.disputed) = (true, disputed);
        }
    }

    /// One report counts for each disputed state that was sent, so that nobody can flood the log.
    pub(in crate::server) fn note_desync(&mut self, player: PlayerId, report: &str) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        let connection = seat.connection;
        if seat.relay_mut().is_some_and(|relay| !relay.wants_state && relay.disputed.take().is_some()) {
            self.report(ServerEvent::Desynced { connection, player, report: printable(report) });
        }
    }

    /// Sends the tick just simulated to everyone after a break, and else to those who asked, at most once a second.
    pub(super) fn send_states(&mut self, is_break: bool) {
        let (state, beat) = (&self.simulation.state, self.beat);
        let (schema, mut encoded, mut too_large) = (&state.world.schema, None, Vec::new());
        for seat in self.seats.values_mut().filter(|seat| seat.fetch.is_none()) {
            let Some(relay) =
                seat.relay_mut().filter(|it| is_break || it.wants_state && beat >= it.next_state_at)
            else {
                continue;
            };
            let disputed = relay
                .disputed
                .filter(|tick| relay.wants_state && *tick >= self.oldest_kept && *tick <= state.tick);
            (relay.wants_state, relay.next_state_at, relay.received) =
                (false, beat + state.rate.hz(), self.turns.end());
            seat.begin_loading(Some(state.tick), beat);

            let evidence = disputed
                .map(|tick| WholeState { tick, ..WholeState::default() }.to_bytes(&self.history, schema));
            let current = encoded.get_or_insert_with(|| {
                let (offset, inputs) = (self.turns.end(), self.turns.inputs.clone());
                WholeState { tick: state.tick, counters: state.counters, offset, inputs }
                    .to_bytes(&self.history, schema)
            });
            if current.len() > MAX_STATE_BYTES {
                too_large.push(seat.connection);
                continue;
            }
            // A transport need hold no more than one whole state, and the repair matters more than its report.
            let evidence = evidence.filter(|it| it.len() + current.len() <= MAX_STATE_BYTES);
            for (bytes, end) in evidence
                .iter()
                .map(|it| (it, Aside::EndOfDisputedState))
                .chain([(&*current, Aside::EndOfState)])
            {
                let parts = bytes.chunks(MAX_CALL_BYTES[1]).map(|part| Aside::StatePart(part.to_vec()));
                self.outbox.extend(
                    parts.chain([end]).map(|aside| (seat.connection, seat.asides.pack(&aside, true))),
                );
            }
        }
        too_large
            .into_iter()
            .for_each(|it| self.close(it, "the world is over the 3 MB that this netcode can send"));
    }
}
