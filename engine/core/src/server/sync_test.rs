//! Finds rules that would not survive a rollback.

use super::Server;
use crate::hits::Present;
use crate::simulation::game::Command;
use crate::simulation::step::Counters;
use crate::state::history::History;
use crate::{Game, NetId, PlayerId, Schema, Tick};
use std::collections::VecDeque;

/// How far each rollback goes.
const DEPTH: usize = 8;

/// The first difference between a tick and its resimulation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "tick {tick} differs when resimulated: {object_type} {object:?}, {field}: first {first:?}, then {second:?}"
)]
#[non_exhaustive]
pub struct Desync {
    /// The tick.
    pub tick: Tick,
    /// The object.
    pub object: NetId,
    /// Its type's name.
    pub object_type: &'static str,
    /// The field, such as `weapon.heat`, or `(existence)` if only one run had the object.
    pub field: String,
    /// The field's words in the first run.
    pub first: Vec<i32>,
    /// Its words when resimulated.
    pub second: Vec<i32>,
}

/// All that a tick depends on besides the objects.
struct Causes<G: Game> {
    counters: Counters,
    commands: Vec<Command>,
    inputs: Vec<(PlayerId, G::Input)>,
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
            if self.tick() == self.world_begins {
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

fn compare(first: &History, second: &History, tick: Tick, schema: &Schema) -> Result<(), Desync> {
    for (object, kind, _) in first.states_at(tick).chain(second.states_at(tick)) {
        let info = schema.object_type(kind);
        let [first, second] =
            [first, second].map(|run| run.get(object).filter(|it| it.kind == kind)?.words_at(tick));
        let differs = |field: &str, first: &[i32], second: &[i32]| {
            let (field, first, second) = (field.to_owned(), first.to_vec(), second.to_vec());
            Err(Desync { tick, object, object_type: info.name, field, first, second })
        };
        let (Some(first), Some(second)) = (first, second) else {
            return differs("(existence)", &[first.is_some().into()], &[second.is_some().into()]);
        };
        for field in &info.layout.fields {
            let (first, second) = (&first[field.range.clone()], &second[field.range.clone()]);
            if first != second {
                return differs(&field.name, first, second);
            }
        }
    }
    Ok(())
}
