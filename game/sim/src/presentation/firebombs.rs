//! Where firebombs appear, for the parts of a program that show them.

use crate::{Blast, DrawingTuning, Firebomb};
use cinderkeep_engine::{Ref, Scene, Tick, Vec2, Watch};
use std::collections::BTreeMap;

/// What is left of a correction shrinks by a factor of e this many times a second.
const FADE_PER_SECOND: f32 = 10.0;
/// How long a bomb that is gone without a blast flies on. A press that reaches the server late
/// withdraws its bomb for a few ticks, and a blast can be lost once.
const GRACE_S: f32 = 0.2;
/// How long a burst bomb is remembered, in case a rollback brings it back.
const MEMORY_S: f32 = 1.0;

/// One firebomb as it is shown.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// Its launch.
    pub bomb: Firebomb,
    gravity: f32,
    age_s: f32,
    error: Vec2,
    missing_s: f32,
}

impl Flight {
    /// Where to draw it.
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
pub struct Flights {
    flying: BTreeMap<Ref<Firebomb>, Flight>,
    /// When each burst, and the seconds since it was last in a scene.
    burst: BTreeMap<Ref<Firebomb>, (Tick, f32)>,
}

impl Flights {
    /// Has `watch` tell the flights that `get` finds in its view of blasts.
    pub fn attach<V: 'static>(watch: &mut Watch<V>, get: fn(&mut V) -> &mut Flights) {
        watch.on_event::<Blast>(move |view, blast, scene| {
            get(view).flying.remove(&blast.bomb);
            get(view).burst.insert(blast.bomb, (scene.predicted_tick(), 0.0));
        });
    }

    /// Moves on to `scene`, `dt` seconds after the last. Call it after the frame's callbacks.
    pub fn advance(&mut self, scene: &Scene, dt: f32) {
        let keep = 1.0 / (1.0 + FADE_PER_SECOND * dt);
        for flight in self.flying.values_mut() {
            (flight.age_s, flight.missing_s) = (flight.age_s + dt, flight.missing_s + dt);
            flight.error *= keep;
        }
        self.burst.values_mut().for_each(|(_, missing_s)| *missing_s += dt);
        let gravity = DrawingTuning::of(scene.world()).firebomb_gravity();
        for (id, bomb) in scene.world().iter::<Firebomb>() {
            // A later launch is another bomb, which has the id of one that the server never made.
            if let Some((_, missing_s)) = self.burst.get_mut(&id).filter(|(at, _)| bomb.launched <= *at) {
                *missing_s = 0.0;
                continue;
            }
            let age_s = scene.seconds_since(id, bomb.launched).unwrap_or_default();
            let error = self.flying.get(&id).map_or(Vec2::ZERO, |was| match was.bomb == *bomb {
                true => was.error,
                false => was.position() - bomb.position_under(gravity, age_s),
            });
            self.flying.insert(id, Flight { bomb: *bomb, gravity, age_s, error, missing_s: 0.0 });
        }
        self.flying.retain(|_, flight| flight.missing_s <= GRACE_S);
        self.burst.retain(|_, (_, missing_s)| *missing_s <= MEMORY_S);
    }

    /// Every bomb in the air.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Ref<Firebomb>, &Flight)> {
        self.flying.iter().map(|(id, flight)| (*id, flight))
    }
}
