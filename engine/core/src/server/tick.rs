//! One server tick: gather inputs, simulate, record, send.

use super::{Server, Stage};
use crate::hits::trace::{Tested, Tracing};
use crate::hits::{Perspective, Present};
use crate::interest::Lens;
use crate::replay::Frame;
use crate::simulation::game::Command;
use crate::wire::aside::Aside;
use crate::wire::snapshot::{BASELINE_SECONDS, EVENT_SECONDS};
use crate::{Game, Netcode, Packet, PlayerId, Tick};

/// The most shapes in one shot's trace.
const MAX_TRACED: usize = 16;
/// A burst of calls leaves no more memory behind than this many take.
const MAX_SPARE_PAYLOADS: usize = 16;
/// How long after a tick a client may dispute its hash: a backlog, a round trip and a wait for its turn.
const DISPUTE_SECONDS: u32 = 4;

impl<G: Game> Server<G> {
    pub(super) fn run_tick(&mut self) {
        self.gather_inputs();
        self.simulate();
    }

    pub(super) fn gather_inputs(&mut self) {
        let free_seats = self.free_seats();
        if let Some(director) = &mut self.director {
            let (state, seats) = (&mut self.simulation.state, &self.seats);
            director(&mut Stage { state, seats, roster: &mut self.roster, free_seats });
        }
        for (player, reason) in std::mem::take(&mut self.roster.kicks) {
            self.kick(player, &reason);
        }
        if let Some(next) = self.roster.upcoming.take() {
            self.set_upcoming(next);
        }
        if let Some(next) = self.roster.next_world.take() {
            self.begin_world(next);
        }
        let state = &mut self.simulation.state;
        state.inputs.clear();
        for (&player, seat) in &mut self.seats {
            let input = seat.inputs.take(state.tick + 1, state.rate, &state.world.schema.input);
            state.inputs.extend(seat.standing.has_joined().then_some((player, input)));
            self.roster
                .commands
                .extend(seat.calls.due(state.tick).map(|call| Command::Call { sender: player, call }));
        }
        state
            .inputs
            .extend(self.roster.bots.iter_mut().map(|(bot, input)| (*bot, std::mem::take(input).into())));
        state.inputs.sort_unstable_by_key(|(player, _)| *player);
    }

    pub(super) fn simulate(&mut self) {
        let inner: &mut dyn Perspective = &mut Present;
        #[cfg(feature = "lag-compensation")]
        let inner = match &self.shapes {
            Some(shapes) => &mut super::rewound::Rewound {
                shapes,
                seats: &self.seats,
                catalog: &self.replication.catalog,
            },
            None => inner,
        };
        let mut tested = Vec::new();
        let shooters = &|player| self.seats.get(&player).is_some_and(|seat| seat.traces_shots);
        self.simulation.step(&self.roster.commands, &mut Tracing { inner, shooters, tested: &mut tested });
        self.roster.commands.clear();
        self.send_traces(tested);
        self.record();
    }

    pub(super) fn record(&mut self) {
        self.simulation.record(&mut self.history);
        if let Some(observer) = &mut self.observer {
            let state = &self.simulation.state;
            observer(
                &state.game,
                &state.world,
                Frame::copy(state, &self.history, state.tick == self.notice.begins),
            );
        }
        self.send_calls();
        let state = &mut self.simulation.state;
        let (tick, hz) = (state.tick, state.rate.hz());
        let has_snapshots = self.config.netcode == Netcode::Snapshots;
        self.oldest_kept = tick - hz * if has_snapshots { BASELINE_SECONDS } else { DISPUTE_SECONDS };
        self.history.forget_before(self.oldest_kept);
        #[cfg(feature = "lag-compensation")]
        if let Some(shapes) = &mut self.shapes {
            shapes.record(tick, &state.world, &self.history);
        }
        if has_snapshots {
            self.replication.log_events(tick, &state.events, &state.world.schema, state.rate);
        }
        if let Some((_, unseen)) = &mut self.watched {
            if unseen.len() as u32 == EVENT_SECONDS * hz {
                unseen.pop_front();
            }
            unseen.push_back(state.events.clone());
        }
        state.discard_output();
    }

    fn send_calls(&mut self) {
        let state = &mut self.simulation.state;
        for (recipients, call) in state.sent.drain(..) {
            let reliable = state.world.schema.client_rpcs[usize::from(call.kind)].reliable;
            let aside = Aside::Call { call, after: Tick(0) };
            for (_, seat) in self.seats.iter_mut().filter(|(player, _)| recipients.include(**player)) {
                let packet = seat.asides.pack(&aside, reliable);
                // A datagram takes a snapshot's place. A long message would hold snapshots up for too long.
                if !reliable {
                    seat.charge(packet.size(), state.rate.seconds(state.tick.0));
                }
                self.outbox.push_back((seat.connection, packet));
            }
            if let Aside::Call { call, .. } = aside
                && state.spare_payloads.len() < MAX_SPARE_PAYLOADS
            {
                state.spare_payloads.push(call.payload);
            }
        }
    }

    /// For one who will be gone by the end of the tick, when the others get theirs.
    pub(super) fn send_pending_calls(&mut self, player: PlayerId) {
        let (state, Some(seat)) = (&self.simulation.state, self.seats.get_mut(&player)) else { return };
        for (_, call) in state.sent.iter().filter(|(recipients, _)| recipients.include(player)) {
            let reliable = state.world.schema.client_rpcs[usize::from(call.kind)].reliable;
            let aside = Aside::Call { call: call.clone(), after: Tick(0) };
            self.outbox.push_back((seat.connection, seat.asides.pack(&aside, reliable)));
        }
    }

    fn send_traces(&mut self, mut tested: Vec<Tested>) {
        tested.sort_by(|first, second| {
            first.shooter.cmp(&second.shooter).then(first.miss().total_cmp(&second.miss()))
        });
        for shots in tested.chunk_by(|first, second| first.shooter == second.shooter) {
            let Some(seat) = self.seats.get_mut(&shots[0].shooter) else { continue };
            let visible = shots.iter().filter(|it| {
                seat.replica().is_some_and(|replica| replica.is_in_view(it.object, &self.replication.catalog))
            });
            let shapes = visible.take(MAX_TRACED).map(|it| (it.object, it.shape.to_numbers())).collect();
            let aside = Aside::Tested { tick: self.simulation.state.tick, shapes };
            self.outbox.push_back((seat.connection, seat.asides.pack(&aside, false)));
        }
    }

    pub(super) fn send_snapshots(&mut self) {
        if self.seats.is_empty() {
            return;
        }
        let mut viewers = std::mem::take(&mut self.viewers);
        viewers.extend(self.viewers());
        let (info, state) = (self.info(), &self.simulation.state);
        let mut press =
            self.replication.begin((state.tick, info), &self.history, &state.world.schema, self.seats.len());
        let due = self.clock.due(state.tick);
        for ((&player, seat), viewer) in self.seats.iter_mut().zip(viewers.drain(..)) {
            let Some(viewer) = viewer else { continue };
            let connection = seat.connection;
            seat.send_snapshot(&mut press, &Lens::new(player, viewer, &state.world), due, |bytes| {
                self.outbox.push_back((connection, Packet::Datagram(bytes)))
            });
        }
        self.viewers = viewers;
    }
}
