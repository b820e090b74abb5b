//! Runs the whole simulation on a client: confirmed turns, and under `rollback` guessed ones after them.

use crate::client::seat::Seat;
use crate::client::withdrawn::WithdrawnSpawns;
use crate::hits::Present;
use crate::input::InputWords;
use crate::input::controls::clear_presses;
use crate::simulation::queue::Queue;
use crate::simulation::state::{Counters, Role};
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::state::layout::Layout;
use crate::state::value::from_words;
use crate::wire::turn::{Inputs, Turn};
use crate::wire::whole_state::WholeState;
use crate::{Game, Tick};

/// How often a second a guess decays.
const DECAYS_PER_SECOND: f32 = 120.0;

pub(super) struct Replayer<G: Game> {
    pub simulation: Simulation<G>,
    /// The last confirmed tick that was simulated, with its inputs and counters, and the states up to it.
    pub confirmed: Tick,
    pub inputs: Inputs,
    counters: Counters,
    pub truth: History,
    /// The same and the states after it, while the simulation is guessing.
    guessed: History,
    is_guessing: bool,
    /// The confirmed tick that the guesses start from.
    guessed_from: Tick,
    withdrawn: WithdrawnSpawns,
    /// The last tick that was ever guessed.
    furthest: Tick,
    before_rollback: Queue,
}

impl<G: Game> Replayer<G> {
    pub fn new(simulation: Simulation<G>) -> Self {
        let (confirmed, inputs, counters, truth, guessed, is_guessing, furthest, before_rollback) =
            Default::default();
        Self {
            simulation,
            confirmed,
            inputs,
            counters,
            truth,
            guessed,
            is_guessing,
            guessed_from: Tick(0),
            withdrawn: WithdrawnSpawns::default(),
            furthest,
            before_rollback,
        }
    }

    pub fn start_from(&mut self, state: WholeState, objects: History) {
        (self.confirmed, self.inputs, self.counters, self.truth) =
            (state.tick, state.inputs, state.counters, objects);
        self.guessed.clear();
        self.return_to_truth();
    }

    fn return_to_truth(&mut self) {
        self.simulation.restore(self.confirmed, self.truth.states_at(self.confirmed));
        (self.simulation.state.counters, self.is_guessing) = (self.counters, false);
    }

    /// The newest tick simulated, and the states that lead to it.
    pub fn newest(&self) -> (Tick, &History) {
        (self.simulation.state.tick, if self.is_guessing { &self.guessed } else { &self.truth })
    }

    /// Simulates the next confirmed tick. False if the server's hash is another.
    pub fn play(&mut self, turn: Turn, seat: &mut Seat) -> bool {
        if self.is_guessing {
            self.return_to_truth();
            seat.events.roll_back();
        }
        let state = &mut self.simulation.state;
        state.role = Role::Authority;
        state.inputs.clear();
        state.inputs.extend(turn.inputs.iter().map(|(player, words)| (*player, from_words(words))));
        self.simulation.step(&turn.commands, &mut Present);
        self.simulation.record(&mut self.truth);

        let state = &mut self.simulation.state;
        (self.confirmed, self.counters, self.inputs) = (state.tick, state.counters, turn.inputs);
        self.truth.forget_before(state.tick - 1);
        state.events.iter().for_each(|(id, kind, words)| seat.events.confirm(state.tick, id, kind, words));
        seat.events.reconcile(state.tick, self.furthest);
        state.discard_output();
        turn.hash.is_none_or(|hash| hash == state.world.hash())
    }

    /// Simulates on to `present` with the own inputs, and guesses for the others. What only the
    /// server decides waits for its tick to be confirmed, so no death or score is ever taken back.
    pub fn guess_through(&mut self, present: Tick, decay: f32, seat: &mut Seat) {
        let rolled_back = !self.is_guessing;
        if rolled_back {
            self.begin_guessing();
        }
        let keep_per_tick = libm::powf(1.0 - decay, DECAYS_PER_SECOND * seat.info.tick_rate.dt());
        while self.simulation.state.tick < present {
            let state = &mut self.simulation.state;
            let tick = state.tick + 1;
            let keep = libm::powf(keep_per_tick, tick.since(self.confirmed) as f32);
            state.inputs.clear();
            let layout = &seat.schema.input;
            // Late presses move only in a resimulation, or one could be guessed at two ticks.
            let mut own = match tick <= self.furthest {
                true => seat.inputs.as_applied(tick, layout),
                false => seat.inputs.at(tick).map(|frame| frame.words.clone()),
            };
            state.inputs.extend(self.inputs.iter().map(|(player, last)| {
                let own = own.take_if(|_| *player == seat.player);
                (*player, from_words(&own.unwrap_or_else(|| guess(last, keep, layout))))
            }));
            self.simulation.step(&[], &mut Present);
            self.simulation.record(&mut self.guessed);
            let state = &mut self.simulation.state;
            seat.events.predict(tick, &state.events);
            state.discard_output();
        }
        if rolled_back {
            let corrected =
                seat.scene.hide_corrections(&self.before_rollback, self.newest().1, self.furthest);
            seat.stats.corrections += u64::from(corrected);
        }
        self.furthest = self.simulation.state.tick;
    }

    /// Keeps in a frame what late presses have spawned.
    pub fn hold_withdrawn(&mut self, seat: &mut Seat) {
        self.withdrawn.hold(&mut seat.scene, &self.guessed, &seat.inputs, self.confirmed);
    }

    fn begin_guessing(&mut self) {
        self.before_rollback.clear();
        for (id, kind, words) in
            self.guessed.states_at(self.furthest).filter(|_| self.confirmed <= self.furthest)
        {
            self.before_rollback.push(id, kind, |out| out.extend(words));
        }
        self.withdrawn.note(&self.guessed, self.guessed_from, self.furthest);
        self.guessed_from = self.confirmed;
        self.guessed.clone_from(&self.truth);
        (self.simulation.state.role, self.is_guessing) = (Role::Guesser, true);
    }
}

/// `last` without its presses, and with a share `keep` of each field that decays.
fn guess(last: &InputWords, keep: f32, layout: &Layout) -> InputWords {
    let mut words = last.clone();
    clear_presses(layout, &mut words);
    for (word, _) in words.iter_mut().zip(&layout.words).filter(|(_, info)| info.decays) {
        *word = (*word as f32 * keep).round() as i32;
    }
    words
}
