//! What a behaviour can see and do.

use super::event::EventHeader;
use super::state::{PeerRole, SimulationState};
use crate::hits::{Perspective, query::Query};
use crate::networked::value::append_words;
use crate::primitives::random::mix;
use crate::rpc::{EncodedRpc, Recipients, Rpc, RpcError};
use crate::state::schema::{ObjectHeader, TypeIndex};
use crate::state::spawn_counts::SpawnCounts;
use crate::{
    Game, HitShape, NetId, Networked, Overlap, PlayerId, Prediction, Random, Ray, RayHit, Ref, Tick,
    TickRate, World,
};
use glam::Vec2;
use std::any::TypeId;
use std::cell::Cell;
use std::ops::Range;

/// A behaviour's access to the tick that is being simulated.
///
/// # Panics
/// Every method that takes a type of object, event or RPC panics if the game does not declare it.
pub struct Context<'a, G: Game> {
    state: &'a mut SimulationState<G>,
    perspective: &'a mut dyn Perspective,
    /// Whether clients run this behaviour too, and so must arrive at the same ids.
    predictable: bool,
    /// Identifies the hook, and in its low 16 bits the behaviour. It seeds `random` and the ids of spawns.
    stream: u64,
    random: Random,
    lent: Option<LentObject>,
}

/// The object that is lent to the running hook.
struct LentObject {
    id: NetId,
    kind: TypeIndex,
    owner: Option<PlayerId>,
    spawn_counts: SpawnCounts,
    /// The length of the spawn queue when it first read its owner's input in this tick, if it has.
    read_input_at: Cell<Option<usize>>,
    identity: (TypeId, usize),
}

fn identity<T: Networked>(object: &T) -> (TypeId, usize) {
    (TypeId::of::<T>(), std::ptr::from_ref(object).addr())
}

impl<'a, G: Game> Context<'a, G> {
    pub(super) fn new(
        state: &'a mut SimulationState<G>,
        perspective: &'a mut dyn Perspective,
        stream: u64,
        predictable: bool,
    ) -> Self {
        let random = Random::new(state.seed).fork(state.tick.0.into()).fork(stream);
        Self { state, perspective, predictable, stream, random, lent: None }
    }

    /// The game value, with the map and whatever else is fixed for the match.
    pub fn game(&self) -> &G {
        &self.state.game
    }

    /// The tick being simulated.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// The match's tick rate.
    pub fn rate(&self) -> TickRate {
        self.state.rate
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f32 {
        self.state.rate.dt()
    }

    /// The deadline for a timer of `seconds` that starts now.
    pub fn after(&self, seconds: f32) -> Tick {
        self.state.tick + self.state.rate.ticks(seconds)
    }

    /// Every object except the one lent to this hook. A client has the newest states that it
    /// was sent of the objects that it does not predict.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// Another object, to change. A client's changes to an object that it does not predict never
    /// show, unless they make it the owner of one that owners predict: then it predicts it from here on.
    pub fn get_mut<T: Networked>(&mut self, object: Ref<T>) -> Option<&mut T> {
        self.get_mut_at(self.state.world.table::<T>().index_of(object.id())?)
    }

    /// Calls `change` with every other `T`, in id order, as [`Self::get_mut`] would.
    pub fn for_each_mut<T: Networked>(&mut self, mut change: impl FnMut(Ref<T>, &mut T)) {
        for index in 0..self.state.world.table::<T>().entries.len() {
            let id = self.state.world.table::<T>().entries[index].id;
            self.get_mut_at(index).into_iter().for_each(|object| change(Ref::new(id), object));
        }
    }

    fn get_mut_at<T: Networked>(&mut self, index: usize) -> Option<&mut T> {
        let kind = self.state.world.schema.object_kind::<T>();
        self.state.targets.note_changed(kind, index);
        let table = &mut self.state.world.tables[usize::from(kind)];
        (table.entries[index].is_dirty, table.is_idle) = (true, false);
        table.slot(index).as_mut()
    }

    /// Whether this peer simulates `object`. It is false only on a client, for the objects that it interpolates.
    /// A behaviour that is bound to a type need not ask; one that solves for many objects at once does.
    pub fn simulates<T: Networked>(&self, object: Ref<T>) -> bool {
        let (world, role) = (&self.state.world, self.state.role);
        let table = world.table::<T>();
        let Some(entry) = table.index_of(object.id()).map(|index| &table.entries[index]) else {
            return false;
        };
        match role {
            PeerRole::Predictor(player) if entry.is_dirty && !role.simulates(entry) => {
                let mut words = Vec::new();
                table.append_words(entry, &mut words);
                world.schema.object_type(world.schema.object_kind::<T>()).is_predicted_by(player, &words)
            }
            _ => role.simulates(entry),
        }
    }

    /// The reference to `this`, the object lent to the running hook.
    ///
    /// # Panics
    /// If `this` is any other value, a copy too.
    pub fn id_of<T: Networked>(&self, this: &T) -> Ref<T> {
        let lent = self.lent.as_ref().filter(|lent| lent.identity == identity(this));
        Ref::new(lent.expect("`id_of` takes only the object that is lent to start, tick or destroy").id)
    }

    /// What `player` does this tick. A client that gets snapshots knows only its own, and has the
    /// default for others.
    pub fn input(&self, player: PlayerId) -> G::Input {
        if let Some(lent) = self.lent.as_ref().filter(|it| self.predictable && it.owner == Some(player)) {
            lent.read_input_at.update(|at| at.or(Some(self.state.spawns.len())));
        }
        self.state.input_of(player).map_or_else(G::Input::default, |it| it.input.clone())
    }

    /// Randomness that depends only on the match's seed, the tick, the behaviour and the object,
    /// so a predicting client draws the same numbers as the server.
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    /// Lends `work` a value that lasts from tick to tick but is never sent, such as a physics engine's world with
    /// its contacts. There is one of each type. The engine clones it to save it, and a rollback restores it.
    ///
    /// It starts as the default, and becomes that again with each world, and on all peers at once whenever one of
    /// an input-only netcode gets a full state. So build it from the objects, bring it up to date with them in each
    /// tick, and write what matters back to them. What `world_loaded` puts in it would be lost. Of Rapier, keep the sets,
    /// the phases and the islands here, and the `PhysicsPipeline`, which holds only buffers, in the behaviour.
    ///
    /// ```
    /// # use cinderkeep_engine::*;
    /// #[derive(Clone, Default)]
    /// struct Physics { /* bodies, colliders and contacts */ }
    ///
    /// fn step<G: Game>(context: &mut Context<'_, G>) {
    ///     context.with_peer_state(|context, physics: &mut Physics| {
    ///         // Add, move and remove bodies to match `context.world()`, step, and write the results back.
    ///     });
    /// }
    /// ```
    ///
    /// # Panics
    /// If `work` asks for the same type again.
    pub fn with_peer_state<T: Clone + Default + Send + Sync + 'static, R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut T) -> R,
    ) -> R {
        let mut state = self.state.peer_states.lend();
        let result = work(self, &mut state);
        self.state.peer_states.give_back(state);
        result
    }

    /// Queues a new object. It exists, and its `start` hooks have run, before the next behaviour; in
    /// `world_loaded`, once every behaviour's has run.
    ///
    /// A client that predicts both the spawner and the new object shows it at once, and withdraws
    /// it if the server never makes it. Outside an object's hook, a client spawns nothing, and gets a dead reference.
    pub fn spawn<T: Networked>(&mut self, object: T) -> Ref<T> {
        let kind = self.state.world.schema.object_kind::<T>();
        let id = self.predictable_id(kind).or_else(|| self.state.next_object_id());
        if let Some(id) = id {
            let info = self.state.world.schema.object_type(kind);
            self.state.spawns.push(id, kind, |words| {
                append_words(&object, words);
                ObjectHeader::new(info.prediction).append_words(info.spawn_counters, words);
            });
        }
        Ref::new(id.unwrap_or(NetId::NONE))
    }

    /// Queues the removal of an object, and of all that require it.
    pub fn despawn<T: Networked>(&mut self, object: Ref<T>) {
        self.state.despawns.push(object.id());
    }

    /// Chooses who predicts one object, in place of its type's default. The object may still be queued.
    pub fn set_prediction<T: Networked>(&mut self, object: Ref<T>, prediction: Prediction) {
        let table = self.state.world.table_mut::<T>();
        if let Some(index) = table.index_of(object.id()) {
            let entry = &mut table.entries[index];
            (entry.header.prediction, entry.loaded_from) = (prediction, None);
            table.is_idle = false;
        } else {
            let SimulationState { world, spawns, .. } = &mut *self.state;
            let counters = world.schema.object_type(world.schema.object_kind::<T>()).spawn_counters;
            spawns.overwrite(object.id(), T::WORDS, |words| {
                ObjectHeader::new(prediction).append_words(counters, words)
            });
        }
    }

    /// Announces something that happens at this tick. Every client shows it once; one that
    /// predicts the emitting object shows it at once.
    pub fn emit<E: Networked>(&mut self, event: E) {
        let kind = self.state.world.schema.event_kind::<E>();
        let origin = self.spawner_and_press().or_else(|| Some((self.state.next_event_id()?, None)));
        if let Some((id, press_lateness)) = origin {
            let header = EventHeader { index: self.state.events.len() as u32, press_lateness };
            self.state.events.push(id, kind, |words| {
                append_words(&event, words);
                append_words(&header, words);
            });
        }
    }

    /// Sends an RPC from the server to every client, spectators too. Elsewhere, and in a resimulation, it
    /// does nothing.
    ///
    /// # Errors
    /// If it is too large.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.state.send(Recipients::All, rpc)
    }

    /// As [`Self::broadcast`], but once to each of `players`. Bots and those who have left are skipped.
    ///
    /// # Errors
    /// If it is too large.
    pub fn send<R: Rpc>(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        rpc: &R,
    ) -> Result<(), RpcError> {
        self.state.send(Recipients::some(players), rpc)
    }

    /// Sends an RPC to the server from a client that is predicting this tick for the first time.
    /// Elsewhere, and under the input-only netcodes, it does nothing. The server handles it no sooner than right after this tick.
    ///
    /// # Errors
    /// If it is too large. One over its rate limit is dropped.
    pub fn call<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        let encoded = EncodedRpc::to_server(&self.state.world.schema.server_rpcs, rpc, false)?;
        let is_predicting = matches!(self.state.role, PeerRole::Predictor(_));
        self.state.rpcs_to_server.extend(is_predicting.then_some(encoded));
        Ok(())
    }

    /// The events of type `E` emitted so far in this tick, in order.
    pub fn events<E: Networked>(&self) -> impl Iterator<Item = E> {
        self.state.events_of_type()
    }

    /// The nearest hit shape along `ray` among the objects that `accept` lets through, never the
    /// one lent to this hook.
    ///
    /// With the `lag-compensation` feature the server tests the shapes as `shooter` saw them, and
    /// without it as they are now. On a client it tests them as drawn. The world never moves.
    pub fn raycast(
        &mut self,
        shooter: PlayerId,
        ray: Ray,
        accept: impl Fn(&World, NetId) -> bool,
    ) -> Option<RayHit> {
        self.query(shooter, &accept).raycast(ray)
    }

    /// As [`Self::raycast`], for `shape` as it moves by `motion`. It suits a thrust or a wide bolt.
    pub fn shape_cast(
        &mut self,
        shooter: PlayerId,
        shape: HitShape,
        motion: Vec2,
        accept: impl Fn(&World, NetId) -> bool,
    ) -> Option<RayHit> {
        self.query(shooter, &accept).shape_cast(shape, motion)
    }

    /// Every hit shape that touches `area`, in id order. It suits a swing or a blast, and tests the same shapes as
    /// [`Self::raycast`].
    pub fn overlap(
        &mut self,
        shooter: PlayerId,
        area: HitShape,
        accept: impl Fn(&World, NetId) -> bool,
    ) -> Vec<Overlap> {
        let mut found = Vec::new();
        self.overlap_into(shooter, area, accept, &mut found);
        found
    }

    /// Adds what [`Self::overlap`] returns to `found`, for a game that allocates nothing in a tick.
    pub fn overlap_into(
        &mut self,
        shooter: PlayerId,
        area: HitShape,
        accept: impl Fn(&World, NetId) -> bool,
        found: &mut (impl Extend<Overlap> + AsMut<[Overlap]>),
    ) {
        let before = found.as_mut().len();
        self.query(shooter, &accept).for_each_overlap(area, |overlap| found.extend([overlap]));
        found.as_mut()[before..].sort_unstable_by_key(|it| it.object);
    }

    fn query<'q>(&'q mut self, shooter: PlayerId, accept: &'q dyn Fn(&World, NetId) -> bool) -> Query<'q> {
        let SimulationState { world, targets, .. } = &mut *self.state;
        Query { world, targets, perspective: self.perspective, shooter, accept }
    }

    /// The lent object, if clients can predict what it spawns and emits. Once it has read an input of its owner's
    /// with a button press, it is assumed to act on that press, whose lateness is also returned.
    fn spawner_and_press(&mut self) -> Option<(NetId, Option<u32>)> {
        let lent = self.lent.as_ref().filter(|_| self.predictable)?;
        let player = lent.owner.filter(|_| lent.read_input_at.get().is_some());
        Some((lent.id, player.and_then(|player| self.state.press_lateness(player))))
    }

    /// A spawn caused by a press gets its id from the press's tick, so the id holds whatever else the server spawns
    /// and however late it applies the press. Others are counted, so theirs hold if a correction changes their tick.
    fn predictable_id(&mut self, kind: TypeIndex) -> Option<NetId> {
        let ((spawner, lateness), owner) = (self.spawner_and_press()?, self.lent.as_ref()?.owner);
        // A held button may be the cause instead, and a peer that guesses or repeats the input sees no press.
        let lateness = lateness.filter(|_| owner.is_some_and(|it| !self.state.holds_a_button(it)));
        let lent = self.lent.as_mut()?;
        let SimulationState { world, spawns, tick, .. } = &*self.state;
        // A series is one type from one behaviour, before or after the reading of the input.
        let origin = 2 * u64::from(self.stream as u16) + u64::from(lent.read_input_at.get().is_some());
        let series = origin * world.tables.len() as u64 + u64::from(kind);
        // Counted even for a press, in case only one peer has that press at this tick.
        let count = lent.spawn_counts.next(series, world.schema.object_type(lent.kind).spawn_counters);
        let mut id = match lateness.zip(lent.owner) {
            Some((lateness, owner)) => {
                let parts = [(*tick - lateness).0.into(), owner.0.into(), self.stream, kind.into()];
                let key = parts.into_iter().fold(0, |key, part| mix(key ^ part));
                let since_reading = spawns.iter().skip(lent.read_input_at.get().unwrap_or(0));
                let siblings = since_reading.filter(|it| it.1 == kind).count();
                spawner.child(key).offset(siblings as u32)
            }
            None => spawner.child(series << SpawnCounts::COUNT_BITS | u64::from(count)),
        };
        // Hashes can collide.
        while world.find(id).is_some() {
            id = id.offset(1);
        }
        Some(id)
    }

    /// Runs `hook` for each object at `indices` of its table that this peer simulates.
    pub(super) fn lend_each<T: Networked>(
        &mut self,
        indices: Range<usize>,
        hook: impl Fn(&mut Self, &mut T),
    ) {
        let kind = self.state.world.schema.object_kind::<T>();
        for index in indices {
            if self.state.role.simulates(&self.state.world.tables[usize::from(kind)].entries[index]) {
                self.lend(kind, index, &hook);
            }
        }
    }

    fn lend<T: Networked>(&mut self, kind: TypeIndex, index: usize, hook: impl Fn(&mut Self, &mut T)) {
        let table = &mut self.state.world.tables[usize::from(kind)];
        let entry = table.entries[index];
        let Some(mut object) = table.slot(index).take() else { return };
        let object_random = self.random.fork(entry.id.bits());
        let behaviour_random = std::mem::replace(&mut self.random, object_random);
        self.lent = Some(LentObject {
            id: entry.id,
            kind,
            owner: entry.owner,
            spawn_counts: entry.header.spawn_counts,
            read_input_at: Cell::new(entry.has_read_input.then_some(self.state.spawns.len())),
            identity: identity(&object),
        });

        hook(self, &mut object);

        self.random = behaviour_random;
        self.state.targets.note_changed(kind, index);
        let table = &mut self.state.world.tables[usize::from(kind)];
        *table.slot(index) = Some(object);
        if let Some(lent) = self.lent.take() {
            let entry = &mut table.entries[index];
            (entry.header.spawn_counts, entry.has_read_input) =
                (lent.spawn_counts, lent.read_input_at.get().is_some());
        }
    }
}
