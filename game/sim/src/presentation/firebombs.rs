//! Smooths the drawn positions of firebombs across prediction corrections.

use crate::{Blast, DrawingTuning, Firebomb, Parry};
use cinderkeep_engine::{Ref, Scene, Tick, Vec2, Watch};
use std::collections::BTreeMap;

/// What is left of a correction shrinks by a factor of e this many times a second.
const FADE_PER_SECOND: f32 = 10.0;
/// How long a bomb is still drawn after it vanishes without a blast. A late input makes the server launch it
/// a few ticks later than predicted, and a blast event can be lost once.
const GRACE_S: f32 = 0.2;
/// How long a burst bomb is remembered, in case a rollback brings it back.
const MEMORY_S: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct TrackedFirebomb {
    pub bomb: Firebomb,
    gravity: f32,
    age_s: f32,
    error: Vec2,
    missing_s: f32,
}

impl TrackedFirebomb {
    pub fn position(&self) -> Vec2 {
        self.bomb.position_under(self.gravity, self.age_s) + self.error
    }

    /// In tiles a second.
    pub fn velocity(&self) -> Vec2 {
        self.bomb.velocity_under(self.gravity, self.age_s.max(0.0))
    }
}

/// The firebombs to draw. Whatever corrections arrive, each appears once, never jumps, and is gone
/// with its blast.
#[derive(Debug, Default)]
pub struct FirebombTracker {
    flying: BTreeMap<Ref<Firebomb>, TrackedFirebomb>,
    /// For each bomb that has burst: the tick of its blast, and the seconds since it was last in a scene.
    burst: BTreeMap<Ref<Firebomb>, (Tick, f32)>,
}

impl FirebombTracker {
    /// Registers the callbacks that end a bomb. `get` finds the tracker in the view.
    pub fn attach<V: 'static>(watch: &mut Watch<V>, get: fn(&mut V) -> &mut FirebombTracker) {
        watch.on_event::<Blast>(move |view, blast, scene| get(view).end(blast.bomb, scene));
        watch.on_event::<Parry>(move |view, parry, scene| get(view).end(parry.bomb, scene));
    }

    fn end(&mut self, bomb: Ref<Firebomb>, scene: &Scene) {
        self.flying.remove(&bomb);
        self.burst.insert(bomb, (scene.predicted_tick(), 0.0));
    }

    /// Moves on to `scene`, `dt` seconds after the last. Call it after the frame's callbacks.
    pub fn advance(&mut self, scene: &Scene, dt: f32) {
        let keep = 1.0 / (1.0 + FADE_PER_SECOND * dt);
        for tracked in self.flying.values_mut() {
            (tracked.age_s, tracked.missing_s) = (tracked.age_s + dt, tracked.missing_s + dt);
            tracked.error *= keep;
        }
        self.burst.values_mut().for_each(|(_, missing_s)| *missing_s += dt);
        let gravity = DrawingTuning::of(scene.world()).firebomb_gravity();
        for (id, bomb) in scene.world().iter::<Firebomb>() {
            // A later launch is a new bomb that reuses the id of a mispredicted one.
            if let Some((_, missing_s)) = self.burst.get_mut(&id).filter(|(at, _)| bomb.launched <= *at) {
                *missing_s = 0.0;
                continue;
            }
            let age_s = scene.seconds_since(id, bomb.launched).unwrap_or_default();
            let error = self.flying.get(&id).map_or(Vec2::ZERO, |was| match was.bomb == *bomb {
                true => was.error,
                false => was.position() - bomb.position_under(gravity, age_s),
            });
            self.flying.insert(id, TrackedFirebomb { bomb: *bomb, gravity, age_s, error, missing_s: 0.0 });
        }
        self.flying.retain(|_, tracked| tracked.missing_s <= GRACE_S);
        self.burst.retain(|_, (_, missing_s)| *missing_s <= MEMORY_S);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Ref<Firebomb>, &TrackedFirebomb)> {
        self.flying.iter().map(|(id, tracked)| (*id, tracked))
    }
}
