//! Catches a behaviour that moves targets where a rollback client cannot predict them.

use super::state::SimulationState;
use crate::state::schema::TypeIndex;
use crate::{Game, NetId, World};
use glam::Vec2;
use std::collections::BTreeMap;

/// A respawn or a knockback moves a target in one tick, and only steady motion goes on for this long.
const MAX_SECONDS: f32 = 0.25;

#[derive(Default)]
pub(crate) struct MotionCheck {
    /// From before the behaviour that is running, in the world's order.
    centres: Vec<Option<Vec2>>,
    /// For each behaviour's index: a target that it moved in the last tick, and in how many ticks in a row.
    streaks: BTreeMap<usize, (NetId, u32)>,
}

impl MotionCheck {
    pub(super) fn before(&mut self, world: &World) {
        self.centres.clear();
        self.centres.extend(centres(world).map(|(.., centre)| centre));
    }

    /// Call it before the behaviour's spawns and despawns apply.
    pub(super) fn after<G: Game>(&mut self, state: &SimulationState<G>, behaviour: usize, name: &str) {
        let moved = || {
            centres(&state.world)
                .zip(&self.centres)
                .filter(|((.., now), before)| now.zip(**before).is_some_and(|(now, before)| now != before))
        };
        let streak = self.streaks.remove(&behaviour);
        let same = streak.and_then(|(id, ticks)| Some((moved().find(|it| it.0.1 == id)?.0, ticks + 1)));
        let Some(((kind, id, _), ticks)) = same.or_else(|| Some((moved().next()?.0, 1))) else { return };
        assert!(
            ticks < state.rate.ticks(MAX_SECONDS),
            "{name} keeps moving the hit shape of a {}, but clients under `rollback` do not predict `authority_at`, so \
            they would draw it behind and miss it. Add that behaviour with `Schedule::at`",
            state.world.schema.object_type(kind).name
        );
        self.streaks.insert(behaviour, (id, ticks));
    }
}

fn centres(world: &World) -> impl Iterator<Item = (TypeIndex, NetId, Option<Vec2>)> {
    world.hittable_entries().map(|(kind, it)| (kind, it.id, world.hit_shape(kind, it).map(|it| it.centre())))
}
