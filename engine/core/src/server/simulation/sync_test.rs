//! Finds rules that would not survive a rollback.

use super::ServerSim;
use crate::hits::NoRewind;
use crate::input::tick_input::TickInput;
use crate::simulation::game::Command;
use crate::simulation::peer_state::PeerStates;
use crate::simulation::state::IdCounters;
use crate::state::desync::compare;
use crate::state::history::History;
use crate::{Desync, Game, PlayerId, Tick};
use std::collections::VecDeque;

const ROLLBACK_TICKS: usize = 8;

/// All that a tick depends on besides the objects.
struct PastTick<G: Game> {
    counters: IdCounters,
    peer_states: PeerStates,
    commands: Vec<Command>,
    inputs: Vec<(PlayerId, TickInput<G::Input>)>,
}

pub(in crate::server) struct SyncTest<G: Game> {
    /// No rollback goes back before this tick, since edits made before it are not in the history.
    first_tick: Tick,
    recent: VecDeque<PastTick<G>>,
}

impl<G: Game> SyncTest<G> {
    pub fn new(last_simulated: Tick) -> Self {
        Self { first_tick: last_simulated + 1, recent: VecDeque::new() }
    }

    /// Simulates the next tick. Then rolls back, though not into an earlier world, and compares each resimulated
    /// tick with the history.
    pub fn step(&mut self, sim: &mut ServerSim<G>, mut commands: Vec<Command>) -> Result<(), Desync> {
        let (counters, inputs) = (sim.state().counters, sim.state().inputs.clone());
        let peer_states = sim.state().peer_states.clone();
        sim.step(&mut commands, &mut NoRewind);
        sim.record();
        sim.state_mut().discard_output();
        self.recent.push_back(PastTick { counters, peer_states, commands, inputs });
        self.recent.drain(..self.recent.len().saturating_sub(ROLLBACK_TICKS));

        let ServerSim { simulation, history, world_info, .. } = sim;
        if simulation.state.tick == self.first_tick.max(world_info.begins) {
            self.recent.clear();
            return Ok(());
        }
        let (mut again, start) = (History::default(), simulation.state.tick - self.recent.len() as u32);
        simulation.restore(start, history.states_at(start));
        simulation.state.counters = self.recent[0].counters;
        simulation.state.peer_states = self.recent[0].peer_states.clone();
        // It counts ticks, which would otherwise count again.
        let motion_check = simulation.motion_check.take();
        for past in &self.recent {
            simulation.state.inputs.clone_from(&past.inputs);
            simulation.step(&past.commands, &mut NoRewind);
            simulation.record(&mut again);
            simulation.state.discard_output();
            compare(history, &again, simulation.state.tick, &simulation.state.world.schema)?;
        }
        simulation.motion_check = motion_check;
        Ok(())
    }
}
