//! Client-side prediction: runs the local player's objects ahead of the server, and rolls back when it disagrees.

pub mod drawn_targets;
pub mod input_log;
pub mod withdrawn;

use super::presentation::events::EventInbox;
use crate::hits::ShooterView;
use crate::hits::trace::{TestedShape, Tracing};
use crate::input::tick_input::TickInput;
use crate::input::{InputFrame, InputWords};
use crate::networked::value::from_words;
use crate::primitives::time::SubTick;
use crate::rpc::EncodedRpc;
use crate::simulation::peer_state::PeerStates;
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::{Game, NetId, PlayerId, Scene, Schema, Tick};
use drawn_targets::{DrawnPerspective, DrawnShapes};
use input_log::InputLog;
use std::collections::VecDeque;
use withdrawn::WithdrawnSpawns;

/// With no snapshots, predicting further would only pile up ticks to resimulate.
pub(super) const MAX_PREDICTION_SECONDS: f64 = 1.5;

/// The server's states at `tick` of the objects that `player` predicts. Those are in every snapshot, so one that is
/// known only from an earlier tick has despawned or is no longer predicted.
pub(super) fn predicted_by<'a>(
    confirmed: &'a History,
    tick: Tick,
    schema: &'a Schema,
    player: PlayerId,
) -> impl Iterator<Item = (NetId, TypeIndex, &'a [i32])> {
    confirmed.iter().filter_map(move |(id, track)| {
        let words = track.at(tick).filter(|sample| sample.until >= tick)?.words?;
        schema.object_type(track.kind).is_predicted_by(player, words).then_some((id, track.kind, words))
    })
}

pub(super) struct Predictor<G: Game> {
    pub simulation: Simulation<G>,
    player: PlayerId,
    /// The predicted objects, from `reconciled` on.
    pub predicted: History,
    pub reconciled: Option<Tick>,
    /// After each of those ticks, unless there were none.
    peer_states: VecDeque<(Tick, PeerStates)>,
    /// Scratch for `reconcile`: the server's states of the predicted objects, and the newest predicted states.
    server_states: StateList,
    before_rollback: StateList,
    pub withdrawn: WithdrawnSpawns,
    /// From the last simulated tick: the RPCs that the rules sent, and the shapes that their rays were tested
    /// against.
    pub rpcs: Vec<EncodedRpc>,
    pub tested: Vec<TestedShape>,
}

impl<G: Game> Predictor<G> {
    pub fn new(simulation: Simulation<G>, player: PlayerId) -> Self {
        Self {
            simulation,
            player,
            predicted: History::default(),
            reconciled: None,
            peer_states: VecDeque::new(),
            server_states: StateList::default(),
            before_rollback: StateList::default(),
            withdrawn: WithdrawnSpawns::default(),
            rpcs: Vec::new(),
            tested: Vec::new(),
        }
    }

    pub fn tick(&self) -> Tick {
        self.simulation.state.tick
    }

    pub fn clear_peer_states(&mut self) {
        self.peer_states.clear();
        self.simulation.state.peer_states.clear();
    }

    /// Simulates a tick for the first time, and returns its input for the server.
    pub fn predict(
        &mut self,
        words: InputWords,
        drawn: (&dyn DrawnShapes, SubTick),
        events: &mut EventInbox,
    ) -> InputFrame {
        let shooter_view = self.step(from_words(&words), drawn, events);
        InputFrame { tick: self.tick(), words, shooter_view }
    }

    fn step(
        &mut self,
        input: TickInput<G::Input>,
        (shapes, moment): (&dyn DrawnShapes, SubTick),
        events: &mut EventInbox,
    ) -> ShooterView {
        let mut perspective = DrawnPerspective::new(shapes, moment);
        self.simulation.state.inputs.clear();
        self.simulation.state.inputs.push((self.player, input));
        self.tested.clear();
        self.simulation.step(
            &[],
            &mut Tracing { inner: &mut perspective, shooters: &|_| true, tested: &mut self.tested },
        );
        self.simulation.record(&mut self.predicted);
        let state = &mut self.simulation.state;
        if !state.peer_states.is_empty() {
            self.peer_states.push_back((state.tick, state.peer_states.clone()));
        }
        events.predict(state.tick, &state.events);
        std::mem::swap(&mut self.rpcs, &mut state.rpcs_to_server);
        state.discard_output();
        perspective.shooter_view
    }

    /// Compares the prediction with the server's state at `tick`, and resimulates if they differ. `confirmed` must
    /// have every predicted object at that tick. Returns whether that moved a smooth field.
    pub fn reconcile(
        &mut self,
        confirmed: &History,
        tick: Tick,
        inputs: &InputLog,
        scene: &mut Scene,
        events: &mut EventInbox,
    ) -> bool {
        let base = self.reconciled.replace(tick).unwrap_or_default();
        let present = self.tick();
        events.reconcile(tick, present);
        self.peer_states.retain(|(saved_at, _)| *saved_at >= tick);
        let schema = &self.simulation.state.world.schema;
        self.server_states.refill(predicted_by(confirmed, tick, schema, self.player));
        if tick <= present && self.server_states.iter().eq(self.predicted.states_at(tick)) {
            self.predicted.forget_before(tick - 1);
            self.load(confirmed, tick, present);
            return false;
        }

        self.before_rollback.refill(self.predicted.states_at(present).filter(|_| tick <= present));
        self.withdrawn.note(&self.predicted, base, present);
        self.predicted.clear();
        let saved = self.peer_states.drain(..).next().filter(|(saved_at, _)| *saved_at == tick);
        self.simulation.state.peer_states = saved.unwrap_or_default().1;
        events.roll_back();
        for (id, kind, words) in self.server_states.iter() {
            self.predicted.track(id, kind, words.len()).record(tick, Some(words));
        }
        // If the server is ahead, as after a stall, the gap is skipped and nothing is resimulated.
        self.load(confirmed, tick, tick);
        while self.tick() < present {
            let words = inputs.as_applied(self.tick() + 1, &self.simulation.state.world.schema.input);
            let input = words.map_or_else(TickInput::default, |words| from_words(&words));
            self.step(input, (&*scene, SubTick::default()), events);
        }
        scene.hide_corrections(&self.before_rollback, &self.predicted, present)
    }

    /// Sets the predicted objects to their states at `present`, and the rest to the server's at `tick`.
    fn load(&mut self, confirmed: &History, tick: Tick, present: Tick) {
        let world = &mut self.simulation.state.world;
        world.begin_loading();
        for (id, track) in confirmed.iter() {
            if let Some(sample) = track.at(tick)
                && let Some(words) = sample.words
                && !world.keep(track.kind, id, sample.from)
                && !world.schema.object_type(track.kind).is_predicted_by(self.player, words)
            {
                world.set(track.kind, id, words, &[]).loaded_from = Some(sample.from);
            }
        }
        for (id, kind, words) in self.predicted.states_at(present) {
            world.set(kind, id, words, &[]).is_adopted = true;
        }
        world.end_loading();
        self.simulation.state.tick = present;
    }
}
