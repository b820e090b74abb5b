//! Predicted spawns that a rollback took back only because their press is late.

use super::input_log::InputLog;
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::{NetId, Scene, Tick};

/// A resimulation has one tick for each late press, and may have too few. What the others spawned stays in
/// the picture until the server has had its say.
#[derive(Default)]
pub(super) struct WithdrawnSpawns {
    /// Each with the tick that had been predicted when it went.
    spawns: Vec<(NetId, Kind, Tick)>,
}

impl WithdrawnSpawns {
    /// Before a rollback, notes what `predicted` has spawned between its `base` and `present`.
    pub fn note(&mut self, predicted: &History, base: Tick, present: Tick) {
        let spawned = predicted.states_at(present).filter(|(id, ..)| predicted.words_at(*id, base).is_none());
        self.spawns.extend(spawned.map(|(id, kind, _)| (id, kind, present)));
    }

    /// Keeps in a frame those that are no longer `predicted` and whose press may be on its way.
    pub fn hold(&mut self, scene: &mut Scene, predicted: &History, inputs: &InputLog, reconciled: Tick) {
        self.spawns.retain(|&(id, _, present)| {
            predicted.get(id).is_none() && inputs.has_late_press(present, reconciled)
        });
        self.spawns.iter().for_each(|&(id, kind, _)| scene.hold(id, kind));
    }
}
