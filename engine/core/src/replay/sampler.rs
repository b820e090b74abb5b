//! Turns what a client draws into frames.

use super::Frame;
use crate::rpc::EncodedRpc;
use crate::state::state_list::StateList;
use crate::{Scene, Tick};

/// A longer gap between two scenes begins a new replay.
const MAX_GAP_SECONDS: u32 = 5;
/// The ticks of a gap are extrapolated backward this far. Earlier ones stand still.
const MAX_EXTRAPOLATED_TICKS: u32 = 4;

/// Makes [frames](Frame) of a client's scenes, for a replay of what that client was sent. Objects out of its view are
/// missing, and its own are as it predicted them. The frames hold every reliable RPC that it got, private ones too.
///
/// ```
/// # use cinderkeep_engine::{Scene, replay::*};
/// # fn each_frame(sampler: &mut Sampler, encoder: &mut Encoder, scene: &Scene) -> Result<(), ReplayError> {
/// for frame in sampler.sample(scene) {
///     encoder.push(&frame)?;
/// }
/// # Ok(()) }
/// ```
#[derive(Debug, Default)]
pub struct Sampler {
    /// The tick of the last frame.
    last: Option<Tick>,
    /// What has happened since the last frame.
    events: StateList,
    rpcs: Vec<EncodedRpc>,
}

impl Sampler {
    /// Takes every scene once, and gives a frame for each tick that has passed since the one before.
    /// A [first](Scene::is_first) scene, or one after a gap of over 5 s, gives one that
    /// [begins a new replay](Frame::is_first_after_load).
    pub fn sample(&mut self, scene: &Scene) -> Vec<Frame> {
        let (schema, now) = (&scene.world.schema, scene.tick());
        if scene.is_first()
            || self.last.is_some_and(|last| now.since(last) > MAX_GAP_SECONDS * scene.rate().hz())
        {
            *self = Self::default();
        }
        for (id, kind, words) in scene.changes.events.iter().filter(|it| schema.event_type(it.1).is_recorded)
        {
            self.events.push(id, kind, |out| out.extend(words));
        }
        let is_reliable = |rpc: &&EncodedRpc| schema.client_rpcs[usize::from(rpc.kind)].reliable;
        self.rpcs.extend(scene.changes.rpcs.iter().filter(is_reliable).cloned());

        let is_first = self.last.is_none();
        let passed = self.last.map_or(1, |last| now.since(last));
        self.last = self.last.max(Some(now));
        let frame = |ticks_ago: u32| {
            let (events, rpcs) = (std::mem::take(&mut self.events), std::mem::take(&mut self.rpcs));
            let objects = scene.recorded_states(ticks_ago.min(MAX_EXTRAPOLATED_TICKS));
            Frame { tick: now - ticks_ago, is_first, objects, events, rpcs }
        };
        (0..passed).rev().map(frame).collect()
    }
}
