//! Runs the whole simulation on a client: confirmed turns, and under `rollback` predicted ticks after them.

use crate::client::joined::JoinedState;
use crate::client::prediction::withdrawn::WithdrawnSpawns;
use crate::hits::NoRewind;
use crate::input::InputWords;
use crate::input::controls::clear_presses;
use crate::networked::layout::Layout;
use crate::networked::value::from_words;
use crate::simulation::peer_state::PeerStates;
use crate::simulation::state::{IdCounters, PeerRole};
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::state::state_list::StateList;
use crate::wire::full_state::FullState;
use crate::wire::turn::{Inputs, Turn};
use crate::{Game, Tick};

/// How many times a second the decay is applied to a predicted input.
const DECAYS_PER_SECOND: f32 = 120.0;

pub(crate) struct TurnSimulator<G: Game> {
    pub simulation: Simulation<G>,
    /// The last confirmed tick that was simulated, with its inputs and counters, and the states up to it.
    pub confirmed: Tick,
    pub inputs: Inputs,
    counters: IdCounters,
    /// Those of the confirmed tick, while `is_predicting`.
    peer_states: PeerStates,
    pub history: History,
    /// A copy of `history` with the predicted states after it, while `is_predicting`.
    predicted: History,
    is_predicting: bool,
    /// The confirmed tick that the prediction started from.
    predicted_from: Tick,
    withdrawn: WithdrawnSpawns,
    /// The newest tick that the last prediction reached.
    furthest: Tick,
    before_rollback: StateList,
}

impl<G: Game> TurnSimulator<G> {
    pub fn new(simulation: Simulation<G>) -> Self {
        Self {
            simulation,
            confirmed: Tick(0),
            inputs: Inputs::new(),
            counters: IdCounters::default(),
            peer_states: PeerStates::default(),
            history: History::default(),
            predicted: History::default(),
            is_predicting: false,
            predicted_from: Tick(0),
            withdrawn: WithdrawnSpawns::default(),
            furthest: Tick(0),
            before_rollback: StateList::default(),
        }
    }

    pub fn start_from(&mut self, state: FullState, objects: History) {
        (self.confirmed, self.inputs, self.counters, self.history) =
            (state.tick, state.inputs, state.counters, objects);
        self.predicted.clear();
        self.peer_states.clear();
        self.restore_confirmed();
    }

    fn restore_confirmed(&mut self) {
        self.simulation.restore(self.confirmed, self.history.states_at(self.confirmed));
        self.simulation.state.peer_states = std::mem::take(&mut self.peer_states);
        (self.simulation.state.counters, self.is_predicting) = (self.counters, false);
    }

    /// The newest tick simulated, and the states that lead to it.
    pub fn newest(&self) -> (Tick, &History) {
        (self.simulation.state.tick, if self.is_predicting { &self.predicted } else { &self.history })
    }

    /// Simulates the next confirmed tick. Returns false if the server's hash differs.
    pub fn play(&mut self, turn: Turn, joined: &mut JoinedState) -> bool {
        if self.is_predicting {
            self.restore_confirmed();
            joined.events.roll_back();
        }
        let state = &mut self.simulation.state;
        state.role = PeerRole::Authority;
        state.inputs.clear();
        state.inputs.extend(turn.inputs.iter().map(|(player, words)| (*player, from_words(words))));
        self.simulation.step(&turn.commands, &mut NoRewind);
        self.simulation.record(&mut self.history);

        let state = &mut self.simulation.state;
        (self.confirmed, self.counters, self.inputs) = (state.tick, state.counters, turn.inputs);
        self.history.forget_before(state.tick - 1);
        state.events.iter().for_each(|(id, kind, words)| joined.events.confirm(state.tick, id, kind, words));
        joined.events.reconcile(state.tick, self.furthest);
        state.discard_output();
        turn.hash.is_none_or(|hash| hash == state.world.hash())
    }

    /// Simulates on to `present` with the local inputs and predicted ones for the other players. Authority-only rules
    /// wait for confirmed ticks, so no death or score is ever taken back.
    pub fn predict_through(&mut self, present: Tick, decay: f32, joined: &mut JoinedState) {
        let rolled_back = !self.is_predicting;
        if rolled_back {
            self.begin_predicting();
        }
        let keep_per_tick = libm::powf(1.0 - decay, DECAYS_PER_SECOND * joined.info.tick_rate.dt());
        while self.simulation.state.tick < present {
            let state = &mut self.simulation.state;
            let tick = state.tick + 1;
            let keep = libm::powf(keep_per_tick, tick.since(self.confirmed) as f32);
            state.inputs.clear();
            let layout = &joined.schema.input;
            // Late presses are moved only in a resimulation, or one press could be applied at two ticks.
            let mut own = match tick <= self.furthest {
                true => joined.inputs.as_applied(tick, layout),
                false => joined.inputs.at(tick).map(|frame| frame.words.clone()),
            };
            state.inputs.extend(self.inputs.iter().map(|(player, last)| {
                let own = own.take_if(|_| *player == joined.player);
                (*player, from_words(&own.unwrap_or_else(|| predict_input(last, keep, layout))))
            }));
            self.simulation.step(&[], &mut NoRewind);
            self.simulation.record(&mut self.predicted);
            let state = &mut self.simulation.state;
            joined.events.predict(tick, &state.events);
            state.discard_output();
        }
        if rolled_back {
            let corrected =
                joined.scene.hide_corrections(&self.before_rollback, self.newest().1, self.furthest);
            joined.stats.corrections += u64::from(corrected);
        }
        self.furthest = self.simulation.state.tick;
    }

    /// Holds in the scene what late presses have spawned.
    pub fn hold_withdrawn(&mut self, joined: &mut JoinedState) {
        self.withdrawn.hold(&mut joined.scene, &self.predicted, &joined.inputs, self.confirmed);
    }

    fn begin_predicting(&mut self) {
        let furthest = self.predicted.states_at(self.furthest);
        self.before_rollback.refill(furthest.filter(|_| self.confirmed <= self.furthest));
        self.withdrawn.note(&self.predicted, self.predicted_from, self.furthest);
        self.predicted_from = self.confirmed;
        self.predicted.clone_from(&self.history);
        self.peer_states = self.simulation.state.peer_states.clone();
        (self.simulation.state.role, self.is_predicting) = (PeerRole::RollbackPredictor, true);
    }
}

/// `last` without its presses, and with each `decays` field multiplied by `keep`.
fn predict_input(last: &InputWords, keep: f32, layout: &Layout) -> InputWords {
    let mut words = last.clone();
    clear_presses(layout, &mut words);
    for (word, _) in words.iter_mut().zip(&layout.words).filter(|(_, info)| info.decays) {
        *word = (*word as f32 * keep).round() as i32;
    }
    words
}
