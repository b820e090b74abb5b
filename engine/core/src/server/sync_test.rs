//! Finds rules that would not survive a rollback.

use super::Server;
use crate::hits::Present;
use crate::input::tick_input::TickInput;
use crate::simulation::game::Command;
use crate::simulation::state::Counters;
use crate::state::history::History;
use crate::{Desync, Game, PlayerId, desync::compare};
use std::collections::VecDeque;

/// How far each rollback goes.
const DEPTH: usize = 8;

/// All that a tick depends on besides the objects.
struct Causes<G: Game> {
    counters: Counters,
    commands: Vec<Command>,
    inputs: Vec<(PlayerId, TickInput<G::Input>)>,
}

impl<G: Game> Server<G> {
    /// Plays `ticks` ticks with the director's bots. After each it restores the world of 8 ticks
    /// before from its networked state, resimulates, and compares every field.
    ///
    /// # Errors
    /// At the first difference. Its cause is state outside the networked objects: a `Cell` or a
    /// static, the clock, unseeded randomness, or a hash map's order.
    pub fn sync_test(mut self, ticks: u32) -> Result<(), Desync> {
        // Edits since the last tick are in no history yet.
        self.run_tick();
        let mut window = VecDeque::new();
        for _ in 0..ticks {
            self.gather_inputs();
            let state = &self.simulation.state;
            let (counters, commands, inputs) =
                (state.counters, self.roster.commands.clone(), state.inputs.clone());
            window.push_back(Causes::<G> { counters, commands, inputs });
            window.drain(..window.len().saturating_sub(DEPTH));
            self.simulate();
            // No rollback reaches into another world.
            if self.tick() == self.notice.begins {
                window.clear();
                continue;
            }

            let (mut again, start) = (History::default(), self.tick() - window.len() as u32);
            self.simulation.restore(start, self.history.states_at(start));
            self.simulation.state.counters = window[0].counters;
            for causes in &window {
                self.simulation.state.inputs.clone_from(&causes.inputs);
                self.simulation.step(&causes.commands, &mut Present);
                self.simulation.record(&mut again);
                self.simulation.state.discard_output();
                compare(&self.history, &again, self.tick(), &self.world().schema)?;
            }
        }
        Ok(())
    }
}
