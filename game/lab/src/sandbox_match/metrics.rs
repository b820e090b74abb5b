//! What is measured of one client, frame by frame.

use crate::oracle::{CharacterState, Oracle, state_of};
use crate::{FRAME, ratio};
use cinderkeep_engine::{ClientStats, NetId, Scene, Tick};
use cinderkeep_sim::{Input, PlayerCharacter};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

const NEAR_TILES: f32 = 8.0;
const FAR_TILES: f32 = 20.0;

/// From sampling a press to the local simulation applying it.
#[derive(Default)]
pub struct InputDelay {
    /// When each press was sampled that no tick has taken yet.
    waiting: VecDeque<Duration>,
    pub pressed: u64,
    taken: u64,
    dropped: u64,
    total: Duration,
}

impl InputDelay {
    pub fn measure(&mut self, input: &Input, stats: &ClientStats, now: Duration) {
        let buttons = [
            input.jump,
            input.drop,
            input.fire,
            input.hook,
            input.sword,
            input.grab,
            input.next_weapon,
            input.previous_weapon,
        ];
        for _ in buttons.iter().chain(&input.select).filter(|it| it.pressed) {
            self.waiting.push_back(now);
            self.pressed += 1;
        }
        let expired = |sampled: &mut Duration| *sampled + Duration::from_secs(1) <= now;
        while self.dropped < stats.presses_dropped && self.waiting.pop_front_if(expired).is_some() {
            self.dropped += 1;
        }
        while self.taken < stats.presses_simulated {
            self.taken += 1;
            self.total += self.waiting.pop_front().map_or(Duration::ZERO, |sampled| now - sampled);
        }
    }

    pub fn mean_seconds(&self) -> Option<f64> {
        (self.taken > 0).then(|| self.total.as_secs_f64() / self.taken as f64)
    }
}

/// Frames in which prediction stood still.
#[derive(Default)]
pub struct Stalls {
    tick: Tick,
    frames_without_a_tick: u32,
    pub frames: u32,
}

impl Stalls {
    pub fn measure(&mut self, scene: &Scene) {
        let ticked = std::mem::replace(&mut self.tick, scene.predicted_tick()) < self.tick;
        self.frames_without_a_tick = if ticked { 0 } else { self.frames_without_a_tick + 1 };
        // A single frame without a tick is only the frame rate drifting against the tick rate.
        self.frames += u32::from(self.frames_without_a_tick > 1);
    }
}

#[derive(Default)]
pub struct UpdateRate {
    updates: u32,
    frames: u32,
}

impl UpdateRate {
    pub fn per_second(&self) -> f64 {
        ratio(self.updates.into(), f64::from(self.frames) * FRAME.as_secs_f64())
    }
}

/// How often the scene gets a new state of the other characters, while they change.
#[derive(Default)]
pub struct Updates {
    drawn_from: BTreeMap<NetId, Tick>,
    pub near: UpdateRate,
    pub far: UpdateRate,
    /// The longest that one was drawn from a state that no longer held, in ticks.
    pub longest_gap: u32,
    changing_frames: u32,
    frozen_frames: u32,
}

impl Updates {
    pub fn frozen_share(&self) -> f64 {
        ratio(self.frozen_frames.into(), self.changing_frames.into())
    }

    pub fn measure(&mut self, scene: &Scene, oracle: &Oracle) {
        let before = std::mem::take(&mut self.drawn_from);
        let (world, me) = (scene.world(), scene.local_player());
        let own = me.and_then(|me| world.owned_by::<PlayerCharacter>(me)).map(|(_, it)| it.position);
        for (id, other) in world.iter::<PlayerCharacter>().filter(|(_, it)| Some(it.owner) != me) {
            let Some(blend) = scene.blend(id) else { continue };
            self.drawn_from.insert(id.id(), blend.ticks.0);
            let held = |tick| {
                oracle.at(tick).is_none_or(|state| state.get(&id.id()) == Some(&state_of(&blend.from)))
            };
            let outdated =
                (blend.ticks.0.0..=scene.tick().0 + 1).rev().take_while(|tick| !held(Tick(*tick))).count()
                    as u32;
            self.longest_gap = self.longest_gap.max(outdated);
            self.changing_frames += u32::from(outdated > 0);
            self.frozen_frames += u32::from(outdated > 0 && blend.ticks.0 == blend.ticks.1);
            let rate = match own.map(|own| own.distance(other.position)) {
                Some(distance) if outdated > 0 && distance < NEAR_TILES => &mut self.near,
                Some(distance) if outdated > 0 && distance > FAR_TILES => &mut self.far,
                _ => continue,
            };
            rate.frames += 1;
            rate.updates += u32::from(before.get(&id.id()) != Some(&blend.ticks.0));
        }
    }
}

/// How long after an outage the server first confirms a moving character just as its player
/// predicted it. Time spent dead does not count, since there is nothing to control, but time away does.
#[derive(Default)]
pub struct Recovery {
    predictions: VecDeque<(Tick, NetId, CharacterState)>,
    waited: Duration,
    pub took: Option<Duration>,
}

impl Recovery {
    pub fn measure(&mut self, scene: &Scene, oracle: &Oracle, is_dead: bool) {
        self.waited += FRAME * u32::from(!is_dead);
        let own = scene.local_player().and_then(|me| scene.world().owned_by::<PlayerCharacter>(me));
        if let Some((id, blend)) = own.and_then(|(id, _)| Some((id, scene.blend(id)?)))
            && !oracle.has_reached(blend.ticks.1)
            && state_of(&blend.from) != state_of(&blend.to)
        {
            self.predictions.push_back((blend.ticks.1, id.id(), state_of(&blend.to)));
        }
        while let Some((tick, id, predicted)) = self.predictions.pop_front_if(|it| oracle.has_reached(it.0)) {
            if oracle.at(tick).and_then(|state| state.get(&id)) == Some(&predicted) {
                self.took.get_or_insert(self.waited);
            }
        }
    }
}
