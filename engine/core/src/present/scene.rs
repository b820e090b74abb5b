//! The world as it is drawn, and what changed since the last frame.

use super::object::{ObjectPose, SceneObject};
use super::objects::{ObjectKey, SceneObjects};
use crate::config::match_info::MatchInfo;
use crate::networked::value::from_words;
use crate::primitives::time::SubTick;
use crate::rpc::EncodedRpc;
use crate::state::history::History;
use crate::state::inspection::ObjectState;
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::{NetId, Networked, PlayerId, Ref, Schema, Tick, TickRate, World};
use std::sync::Arc;

/// The longest chain of `requires`. It also ends any cycle.
const MAX_REQUIRES_DEPTH: u32 = 16;

/// The two states that an object is drawn between, for interpolation of your own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blend<T> {
    /// The earlier state.
    pub from: T,
    /// The later state; the same as `from` at rest and across a teleport.
    pub to: T,
    /// From 0 at `from` to 1 at `to`.
    pub alpha: f32,
    /// The ticks of `from` and `to`.
    pub ticks: (Tick, Tick),
}

/// What changed since the last frame, in the order that callbacks are run.
#[derive(Default)]
pub(crate) struct FrameChanges {
    pub world_loaded: bool,
    pub left: StateList,
    pub destroyed: StateList,
    pub started: StateList,
    pub entered: StateList,
    /// The previous state, then the new one.
    pub changed: StateList,
    pub events: StateList,
    pub rpcs: Vec<EncodedRpc>,
}

/// One frame's view of the match: the local player's objects predicted, the others interpolated.
/// Under the input-only netcodes all are drawn as predicted ones are, at one moment.
///
/// Nothing here feeds back into the simulation.
pub struct Scene {
    pub(crate) world: World,
    info: MatchInfo,
    local_player: Option<PlayerId>,
    ticks: Option<(Tick, Tick)>,
    /// The fractions of a tick by which the drawn moments are past the first of `ticks`, and short of the second.
    fractions: (f32, f32),
    pub(super) objects: SceneObjects,
    /// One object's blended words, and their fractions.
    pub(super) blended: (Vec<i32>, Vec<f32>),
    pub(crate) changes: FrameChanges,
}

impl Scene {
    /// The objects to draw.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Whose view this is; `None` on the server.
    pub fn local_player(&self) -> Option<PlayerId> {
        self.local_player
    }

    /// The tick that interpolated objects are at. Compare their deadlines with it.
    pub fn tick(&self) -> Tick {
        self.ticks.unwrap_or_default().0
    }

    /// The tick that predicted objects are at.
    pub fn predicted_tick(&self) -> Tick {
        self.ticks.unwrap_or_default().1
    }

    /// Whether this is a world's first frame: after joining, or after [`Server::load`](crate::Server::load).
    /// Everything in it starts, and nothing from earlier frames is destroyed, so rebuild the view.
    pub fn is_first(&self) -> bool {
        self.changes.world_loaded
    }

    /// The seconds from `tick` to the moment at which `object` is drawn, predicted or interpolated.
    /// It is for motion that is computed rather than sent, and is negative before `tick`.
    pub fn seconds_since<T: Networked>(&self, object: Ref<T>, tick: Tick) -> Option<f32> {
        let shown = self.started(object.id(), self.world.schema.object_kind::<T>())?;
        let (whole, fraction) = match shown.predicted {
            true => (self.predicted_tick(), -self.fractions.1),
            false => (self.tick(), self.fractions.0),
        };
        Some((whole.since(tick) as f32 - tick.since(whole) as f32 + fraction) * self.rate().dt())
    }

    /// The match's tick rate.
    pub fn rate(&self) -> TickRate {
        self.info.tick_rate
    }

    /// The two states that `object` is drawn between.
    pub fn blend<T: Networked>(&self, object: Ref<T>) -> Option<Blend<T>> {
        let shown = self.started(object.id(), self.world.schema.object_kind::<T>())?;
        Some(Blend {
            from: from_words(&shown.from),
            to: from_words(&shown.to),
            alpha: shown.alpha,
            ticks: shown.ticks,
        })
    }

    /// For each object, whether it is drawn as a predicted one, and the two states that it is drawn between.
    #[doc(hidden)]
    pub fn drawn_states(&self) -> impl Iterator<Item = (bool, [(Tick, ObjectState<'_>); 2])> {
        self.objects.iter().filter(|(_, shown)| shown.has_started()).map(|((id, kind), shown)| {
            let state = |words| ObjectState { id, info: self.world.schema.object_type(kind), words };
            (shown.predicted, [(shown.ticks.0, state(&shown.from)), (shown.ticks.1, state(&shown.to))])
        })
    }

    pub(crate) fn new(schema: Arc<Schema>, info: MatchInfo, local_player: Option<PlayerId>) -> Self {
        Self {
            world: World::new(schema),
            info,
            local_player,
            ticks: None,
            fractions: (0.0, 0.0),
            objects: SceneObjects::default(),
            blended: Default::default(),
            changes: FrameChanges::default(),
        }
    }

    /// The recorded objects in id order, as they would have been drawn `ticks_ago` whole ticks before [`Self::tick`].
    pub(crate) fn recorded_states(&self, ticks_ago: u32) -> StateList {
        let (mut states, ticks) = (StateList::default(), self.fractions.0 + ticks_ago as f32);
        for ((id, kind), shown) in self.objects.iter().filter(|(_, shown)| shown.has_started()) {
            let info = self.world.schema.object_type(kind);
            if info.is_recorded {
                states.push(id, kind, |out| out.extend(shown.earlier(&info.layout, ticks)));
            }
        }
        states
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.ticks.is_some()
    }

    fn started(&self, id: NetId, kind: TypeIndex) -> Option<&SceneObject> {
        self.objects.get((id, kind)).filter(|shown| shown.has_started())
    }

    pub(crate) fn drawn_from(&self, id: NetId, kind: TypeIndex) -> Option<(Tick, Tick)> {
        self.started(id, kind).map(|shown| shown.ticks)
    }

    /// Smooths out a rollback that turned the states of `tick` from those in `before` into those in
    /// `after`. Returns whether any smooth field moved.
    pub(crate) fn hide_corrections(&mut self, before: &StateList, after: &History, tick: Tick) -> bool {
        let mut moved = false;
        for (id, kind, was) in before.iter() {
            let Some(is) = after.get(id).filter(|it| it.kind == kind).and_then(|it| it.words_at(tick)) else {
                continue;
            };
            let layout = &self.world.schema.object_type(kind).layout;
            moved |= layout.blendable(was, is).any(|at| was[at] != is[at]);
            if let Some(shown) = self.objects.get_mut((id, kind)) {
                shown.hide_jump(layout, was, is);
            }
        }
        moved
    }

    /// Starts a frame, `elapsed` seconds after the last. Place every object, then finish it.
    pub(crate) fn begin(&mut self, view: SubTick, (predicted_tick, alpha): (Tick, f32), elapsed: f32) {
        let tick = view.tick();
        self.fractions = (view.alpha(tick, tick + 1), 1.0 - alpha);
        let FrameChanges { world_loaded, left, destroyed, started, entered, changed, events, rpcs } =
            &mut self.changes;
        *world_loaded = self.ticks.replace((tick, predicted_tick)).is_none();
        rpcs.clear();
        [left, destroyed, started, entered, changed, events].into_iter().for_each(StateList::clear);
        let keep = libm::expf(-self.info.netcode.easing() * elapsed);
        for (_, shown) in self.objects.iter_mut() {
            shown.placed = false;
            shown.fade(keep);
        }
    }

    pub(crate) fn place(&mut self, id: NetId, kind: TypeIndex, pose: ObjectPose<'_>) {
        self.objects.get_or_add((id, kind)).set_pose(&self.world.schema.object_type(kind).layout, pose);
    }

    /// Records that the object just placed has had the same state since the tick `since`.
    pub(crate) fn note_rest(&mut self, id: NetId, kind: TypeIndex, since: Tick) {
        self.objects.get_mut((id, kind)).into_iter().for_each(|shown| shown.rests_since = Some(since));
    }

    /// Places an object without copying its state, if it was last placed as resting since the same tick.
    pub(crate) fn keep_resting(
        &mut self,
        id: NetId,
        kind: TypeIndex,
        since: Tick,
        ticks: (Tick, Tick),
    ) -> bool {
        let resting = self.objects.get_mut((id, kind)).filter(|shown| shown.rests_since == Some(since));
        resting.map(|shown| (shown.placed, shown.ticks) = (true, ticks)).is_some()
    }

    /// Keeps an object as the last frame had it, if it was in that frame.
    pub(crate) fn hold(&mut self, id: NetId, kind: TypeIndex) {
        self.objects.get_mut((id, kind)).into_iter().for_each(|shown| shown.placed = true);
    }

    pub(crate) fn hold_all(&mut self) {
        self.objects.iter_mut().for_each(|(_, shown)| shown.placed = true);
    }

    pub(crate) fn is_placed(&self, id: NetId, kind: TypeIndex) -> bool {
        self.objects.get((id, kind)).is_some_and(|shown| shown.placed)
    }

    pub(crate) fn note_interest(&mut self, id: NetId, kind: TypeIndex, by_interest: bool, present: bool) {
        if let Some(shown) = self.objects.get_mut((id, kind)) {
            (shown.entered_view, shown.left_view) = (by_interest && present, by_interest && !present);
        }
    }

    pub(crate) fn push_event(&mut self, id: NetId, kind: TypeIndex, words: &[i32]) {
        self.changes.events.push(id, kind, |out| out.extend(words));
    }

    pub(crate) fn finish(&mut self) {
        self.start_and_end();
        let (words, fractions) = &mut self.blended;
        for ((id, kind), shown) in
            self.objects.iter_mut().filter(|(_, it)| !it.is_blended && it.has_started())
        {
            if shown.reported != shown.state() {
                self.changes.changed.push(id, kind, |out| {
                    out.extend_from_slice(&shown.reported);
                    out.extend_from_slice(shown.state());
                });
                shown.reported.copy_from_slice(if shown.predicted { &shown.to } else { &shown.from });
            }
            shown.blend(&self.world.schema.object_type(kind).layout, words, fractions);
            self.world.set(kind, id, words, fractions);
            shown.is_blended = true;
        }
    }

    fn start_and_end(&mut self) {
        // Few objects start or end in a frame, so only they are sorted.
        let (mut starting, mut ending, mut are_all_placed) = (Vec::new(), Vec::new(), true);
        for (key, shown) in self.objects.iter() {
            are_all_placed &= shown.placed;
            let start_order = self.start_order(key, shown, |shown| shown.placed, 0);
            match (start_order, shown.has_started()) {
                (Some(start_order), false) => starting.push((start_order, key)),
                (None, true) => ending.push((self.start_order(key, shown, |_| true, 0), key)),
                _ => {}
            }
        }
        starting.sort_unstable();
        ending.sort_unstable();
        for (_, key) in ending.iter().rev() {
            let Some(shown) = self.objects.get_mut(*key) else { continue };
            if shown.left_view {
                self.changes.left.push(key.0, key.1, |out| out.extend(&shown.reported));
            }
            self.changes.destroyed.push(key.0, key.1, |out| out.append(&mut shown.reported));
        }
        for (_, key) in starting {
            let Some(shown) = self.objects.get_mut(key) else { continue };
            (shown.reported, shown.is_blended) = (shown.state().to_vec(), false);
            self.changes.started.push(key.0, key.1, |out| out.extend(&shown.reported));
            if shown.entered_view {
                self.changes.entered.push(key.0, key.1, |out| out.extend(&shown.reported));
            }
        }
        if !are_all_placed {
            self.objects.drop_unplaced();
        }
        if !ending.is_empty() {
            let has_started = |key| self.objects.get(key).is_some_and(SceneObject::has_started);
            self.world.retain(|kind, entry| has_started((entry.id, kind)));
        }
    }

    /// The object's sort key for start callbacks: by execution order, but after what it requires.
    /// `None` if it or anything that it requires does not `count`.
    fn start_order(
        &self,
        (_, kind): ObjectKey,
        shown: &SceneObject,
        counts: fn(&SceneObject) -> bool,
        depth: u32,
    ) -> Option<(i32, u32)> {
        let info = self.world.schema.object_type(kind);
        if !counts(shown) || depth > MAX_REQUIRES_DEPTH {
            return None;
        }
        let Some(required) = shown.requires else { return Some((info.order, 0)) };
        let (key, shown) = self.objects.with_id(required).find(|(_, shown)| counts(shown))?;
        let (order, steps) = self.start_order(key, shown, counts, depth + 1)?;
        Some((info.order, 0).max((order, steps + 1)))
    }
}
