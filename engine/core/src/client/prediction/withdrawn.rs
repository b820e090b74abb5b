//! Keeps drawing predicted spawns that a rollback removed only because their press is late.

use super::input_log::InputLog;
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::{NetId, Scene, Tick};

/// A resimulation applies one late press per tick, and may run out of ticks. What the remaining presses spawned stays
/// in the scene until the server has applied them.
#[derive(Default)]
pub(crate) struct WithdrawnSpawns {
    /// Each with the newest predicted tick at the time of its removal.
    spawns: Vec<(NetId, TypeIndex, Tick)>,
}

impl WithdrawnSpawns {
    /// Before a rollback, notes what `predicted` has spawned between its `base` and `present`.
    pub fn note(&mut self, predicted: &History, base: Tick, present: Tick) {
        let spawned = predicted.states_at(present).filter(|(id, ..)| predicted.words_at(*id, base).is_none());
        self.spawns.extend(spawned.map(|(id, kind, _)| (id, kind, present)));
    }

    /// Holds in the scene those that are no longer `predicted` and whose press may still be applied.
    pub fn hold(&mut self, scene: &mut Scene, predicted: &History, inputs: &InputLog, reconciled: Tick) {
        self.spawns.retain(|&(id, _, present)| {
            predicted.get(id).is_none() && inputs.has_late_press(present, reconciled)
        });
        self.spawns.iter().for_each(|&(id, kind, _)| scene.hold(id, kind));
    }
}
