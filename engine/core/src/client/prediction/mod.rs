//! Runs the local player's objects ahead of the server, and rolls them back when it disagrees.

use super::drawn_targets::{AsDrawn, Picture};
use super::events::EventInbox;
use super::input_log::InputLog;
use super::receiver::truths;
use super::withdrawn::WithdrawnSpawns;
use crate::hits::Sight;
use crate::hits::trace::{Tested, Tracing};
use crate::input::tick_input::TickInput;
use crate::input::{InputFrame, InputWords};
use crate::rpc::Call;
use crate::simulation::queue::Queue;
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::state::value::from_words;
use crate::time::Moment;
use crate::{Game, PlayerId, Scene, Tick};

pub(super) struct Predictor<G: Game> {
    pub simulation: Simulation<G>,
    player: PlayerId,
    /// The predicted objects, from `reconciled` on.
    pub predicted: History,
    pub reconciled: Option<Tick>,
    /// Rollbacks that moved a smooth field.
    /// Those that the stats have yet to count.
    pub corrections: u64,
    /// The server's states of the predicted objects, and this client's newest, when it last reconciled.
    truths: Queue,
    before_rollback: Queue,
    pub withdrawn: WithdrawnSpawns,
    /// Of the last tick simulated: the calls that the rules made, and what their rays were tested against.
    pub called: Vec<Call>,
    pub tested: Vec<Tested>,
}

impl<G: Game> Predictor<G> {
    pub fn new(simulation: Simulation<G>, player: PlayerId) -> Self {
        let (predicted, truths, before_rollback, called, tested) = Default::default();
        Self {
            simulation,
            player,
            predicted,
            reconciled: None,
            corrections: 0,
            truths,
            before_rollback,
            withdrawn: WithdrawnSpawns::default(),
            called,
            tested,
        }
    }

    pub fn tick(&self) -> Tick {
        self.simulation.state.tick
    }

    /// Simulates a tick for the first time, and returns its input for the server.
    pub fn predict(
        &mut self,
        words: InputWords,
        drawn: (&dyn Picture, Moment),
        events: &mut EventInbox,
    ) -> InputFrame {
        let sight = self.step(from_words(&words), drawn, events);
        InputFrame { tick: self.tick(), words, sight }
    }

    fn step(
        &mut self,
        input: TickInput<G::Input>,
        (picture, moment): (&dyn Picture, Moment),
        events: &mut EventInbox,
    ) -> Sight {
        let mut perspective = AsDrawn::new(picture, moment);
        self.simulation.state.inputs.clear();
        self.simulation.state.inputs.push((self.player, input));
        self.tested.clear();
        self.simulation.step(
            &[],
            &mut Tracing { inner: &mut perspective, shooters: &|_| true, tested: &mut self.tested },
        );
        self.simulation.record(&mut self.predicted);
        let state = &mut self.simulation.state;
        events.predict(state.tick, &state.events);
        std::mem::swap(&mut self.called, &mut state.called);
        state.discard_output();
        perspective.sight
    }

    /// Takes up the server's state at `tick`, where all that this client predicts is `confirmed`.
    pub fn reconcile(
        &mut self,
        confirmed: &History,
        tick: Tick,
        inputs: &InputLog,
        scene: &mut Scene,
        events: &mut EventInbox,
    ) {
        let base = self.reconciled.replace(tick).unwrap_or_default();
        let present = self.tick();
        events.reconcile(tick, present);
        self.truths.clear();
        for (id, kind, words) in truths(confirmed, tick, &self.simulation.state.world.schema, self.player) {
            self.truths.push(id, kind, |out| out.extend(words));
        }
        if tick <= present && self.truths.iter().eq(self.predicted.states_at(tick)) {
            self.predicted.forget_before(tick - 1);
            self.load(confirmed, tick, present);
            return;
        }

        self.before_rollback.clear();
        for (id, kind, words) in self.predicted.states_at(present).filter(|_| tick <= present) {
            self.before_rollback.push(id, kind, |out| out.extend(words));
        }
        self.withdrawn.note(&self.predicted, base, present);
        self.predicted.clear();
        events.roll_back();
        for (id, kind, words) in self.truths.iter() {
            self.predicted.track(id, kind, words.len()).record(tick, Some(words));
        }
        // If the server is ahead, as after a stall, the gap is skipped and nothing is resimulated.
        self.load(confirmed, tick, tick);
        while self.tick() < present {
            let words = inputs.as_applied(self.tick() + 1, &self.simulation.state.world.schema.input);
            let input = words.map_or_else(TickInput::default, |words| from_words(&words));
            self.step(input, (&*scene, Moment::default()), events);
        }

        self.corrections +=
            u64::from(scene.hide_corrections(&self.before_rollback, &self.predicted, present));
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
