//! Plays a replay as scenes.

use super::ReplayError;
use super::block_store::BlockStore;
use super::chunks::{self, Chunks};
use super::header::{ReplayHeader, unversioned};
use super::translation::TypeMapping;
use crate::config::match_info::MatchInfo;
use crate::networked::value::from_words;
use crate::present::object::ObjectPose;
use crate::primitives::time::SubTick;
use crate::rpc::EncodedRpc;
use crate::simulation::schedule::complete_schema;
use crate::state::state_list::StateList;
use crate::{Game, Netcode, Networked, Scene, Schema, Tick, TickRate};
use serde::de::DeserializeOwned;
use std::any::Any;
use std::io::{Read, Seek};
use std::sync::Arc;
use std::time::Duration;

/// A longer step shows only the events of its last this many seconds.
const MAX_EVENT_AGE_SECONDS: u32 = 2;
/// Once a frame has this many events and RPCs, those of its later ticks are dropped.
const MAX_FRAME_EVENTS: usize = 1 << 14;

/// Plays a replay, as scenes that a [`Watch`](crate::Watch) and a view treat like a live match's.
///
/// Times count from the first recorded tick. Scenes have the match's own ticks and no local player.
pub struct Player {
    store: BlockStore,
    schema: Arc<Schema>,
    rate: TickRate,
    objects: TypeMapping,
    events: TypeMapping,
    constants: Option<Arc<dyn Any + Send + Sync>>,
    position: Duration,
    /// The first tick whose events have not been shown.
    next_event_tick: u32,
    has_jumped: bool,
    scene: Scene,
    fault: Option<ReplayError>,
}

impl Player {
    /// Reads all of `source` and checks its checksums. Also returns the description and the
    /// attachment that [`Encoder::new`](super::Encoder::new) was given.
    ///
    /// # Errors
    /// If `source` fails, or is not a replay of `G` that this build can read. One that is cut off or
    /// [damaged](Self::damage) opens, as long as its header, its attachment and one block are intact.
    pub fn open<G: Game, A: DeserializeOwned>(
        source: impl Read + Seek,
    ) -> Result<(Self, A, Vec<u8>), ReplayError> {
        let mut chunks = Chunks::open(source)?;
        let (offset, json) = chunks.expect(chunks::HEADER)?;
        let (header, about) = ReplayHeader::read::<G, A>(offset, &json)?;
        let (_, attachment) = chunks.expect(chunks::ATTACHMENT)?;
        let (store, schema) = (BlockStore::read(&mut chunks, &header)?, Arc::new(complete_schema::<G>()));
        let player = Self {
            rate: header.rate(),
            objects: TypeMapping::new(&header.objects, &schema.objects),
            events: TypeMapping::new(&header.events, &schema.events),
            constants: None,
            position: Duration::ZERO,
            next_event_tick: store.ticks.start,
            has_jumped: true,
            scene: empty_scene(&schema, header.rate()),
            fault: None,
            store,
            schema,
        };
        Ok((player, about, attachment))
    }

    /// Makes [`World::recorded`](crate::World::recorded) return `constants` in every scene: the
    /// tuning of the build that recorded the match, for drawing code that computes with it.
    #[must_use]
    pub fn with_constants(self, constants: impl Any + Send + Sync) -> Self {
        Self { constants: Some(Arc::new(constants)), has_jumped: true, ..self }
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u32 {
        self.store.ticks.end - self.store.ticks.start
    }

    /// The match's tick rate.
    pub fn rate(&self) -> TickRate {
        self.rate
    }

    /// When its tick of that index, from 0, is shown.
    pub fn time_of(&self, index: u32) -> Duration {
        self.rate.time_of(Tick(index))
    }

    /// From the first tick to the last.
    pub fn duration(&self) -> Duration {
        self.time_of(self.ticks() - 1)
    }

    /// The playback position.
    pub fn position(&self) -> Duration {
        self.position
    }

    /// Whether its recording was finished, and nothing of it is cut off or damaged.
    pub fn is_complete(&self) -> bool {
        self.store.is_complete
    }

    /// The first damage that it skipped.
    pub fn damage(&self) -> Option<&ReplayError> {
        self.store.damage.as_ref()
    }

    /// Whether the current tick was lost to damage. Playback continues, and shows the last states before the gap.
    pub fn is_in_gap(&self) -> bool {
        self.store.is_lost(self.store.ticks.start + self.rate.ticks_in(self.position))
    }

    /// Calls `visit` with every `E` in order, with its time. It decodes no states, and so is quick.
    ///
    /// # Errors
    /// If a block has the right checksum and yet does not decode.
    pub fn scan<E: Networked>(&self, mut visit: impl FnMut(Duration, E)) -> Result<(), ReplayError> {
        let (wanted, mut events) = (self.schema.event_kind::<E>(), StateList::default());
        self.store.scan_events(|tick, recorded| {
            self.events.apply(recorded, &mut events);
            for (_, _, words) in events.iter().filter(|(_, kind, _)| *kind == wanted) {
                visit(self.time_of(tick - self.store.ticks.start), from_words(words));
            }
        })
    }

    /// Jumps to `time`, or to the end. The next scene is a [first](Scene::is_first) one, with no earlier event.
    pub fn seek(&mut self, time: Duration) {
        self.position = time.min(self.duration());
        let index = self.rate.ticks_in(self.position);
        self.next_event_tick =
            self.store.ticks.start + index + u32::from(self.time_of(index) < self.position);
        (self.has_jumped, self.fault) = (true, None);
    }

    /// Advances, at most to the end, and makes a frame with the events that it passed.
    pub fn advance(&mut self, by: Duration) -> &Scene {
        if self.fault.is_none() {
            self.position = self.position.saturating_add(by).min(self.duration());
        }
        if std::mem::take(&mut self.has_jumped) {
            self.scene = empty_scene(&self.schema, self.rate);
            self.scene.world.constants = self.constants.clone();
        }
        let since_start =
            self.position.as_nanos() * u128::from(self.rate.hz()) * u128::from(SubTick::PER_TICK);
        let moment =
            SubTick(SubTick::of(Tick(self.store.ticks.start)).0 + (since_start / 1_000_000_000) as u64);
        self.scene.begin(moment, (moment.tick(), 1.0), by.as_secs_f32());
        if self.fault.is_none() {
            self.fault = self.push_events(moment.tick().0).and_then(|()| self.place(moment)).err();
        }
        if self.fault.is_some() {
            self.scene.hold_all();
        }
        self.scene.finish();
        &self.scene
    }

    /// The frame that [`Self::advance`] drew last.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Why playback has stopped until the next seek: a block has the right checksum but does not decode.
    pub fn fault(&self) -> Option<&ReplayError> {
        self.fault.as_ref()
    }

    fn push_events(&mut self, now: u32) -> Result<(), ReplayError> {
        let first = self.next_event_tick.max(now.saturating_sub(MAX_EVENT_AGE_SECONDS * self.rate.hz()));
        let (mut events, mut count) = (StateList::default(), 0);
        self.next_event_tick = now + 1;
        for tick in first..=now {
            if self.store.is_lost(tick) {
                continue;
            }
            let (recorded, rpcs) = self.store.events_at(tick)?;
            self.events.apply(recorded, &mut events);
            events.iter().for_each(|(id, kind, words)| self.scene.push_event(id, kind, words));
            self.scene.changes.rpcs.extend(rpcs.filter_map(|(_, name, fields)| {
                let (kind, info) =
                    (0..).zip(&self.schema.client_rpcs).find(|it| unversioned(it.1.name) == name)?;
                Some(EncodedRpc { kind, payload: (info.from_json)(fields)? })
            }));
            count += events.iter().count();
            if count + self.scene.changes.rpcs.len() >= MAX_FRAME_EVENTS {
                break;
            }
        }
        Ok(())
    }

    fn place(&mut self, moment: SubTick) -> Result<(), ReplayError> {
        let (tick, mut earlier, mut later) = (moment.tick(), StateList::default(), StateList::default());
        self.objects.apply(self.store.states_at(tick.0)?, &mut earlier);
        if self.store.ticks.contains(&(tick.0 + 1)) {
            self.objects.apply(self.store.states_at(tick.0 + 1)?, &mut later);
        }
        let (mut later, alpha) = (later.iter().peekable(), moment.alpha(tick, tick + 1));
        for (id, kind, from) in earlier.iter() {
            while later.next_if(|it| it.0 < id).is_some() {}
            let mut pose = ObjectPose::still(from, tick);
            if let Some((_, _, to)) = later.next_if(|it| (it.0, it.1) == (id, kind)) {
                pose = ObjectPose { to, ticks: (tick, tick + 1), alpha, ..pose };
            }
            self.scene.place(id, kind, pose);
        }
        Ok(())
    }
}

fn empty_scene(schema: &Arc<Schema>, tick_rate: TickRate) -> Scene {
    let (netcode, snapshot_rate) = (Netcode::Snapshots, tick_rate.hz());
    let info = MatchInfo { netcode, tick_rate, snapshot_rate, max_rewind: Duration::ZERO };
    Scene::new(Arc::clone(schema), info, None)
}
