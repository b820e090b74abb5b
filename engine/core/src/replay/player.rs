//! From a replay's bytes to scenes.

use super::ReplayError;
use super::chunks::{self, Chunks};
use super::header::{Header, family};
use super::tape::Tape;
use super::translation::Translation;
use crate::present::shown::Pose;
use crate::rpc::Call;
use crate::simulation::queue::Queue;
use crate::simulation::schedule::complete_schema;
use crate::state::value::from_words;
use crate::time::Moment;
use crate::wire::handshake::MatchInfo;
use crate::{Game, Netcode, Networked, Scene, Schema, Tick, TickRate};
use serde::de::DeserializeOwned;
use std::any::Any;
use std::io::{Read, Seek};
use std::sync::Arc;
use std::time::Duration;

/// A longer step shows only the events of this much of its end.
const NEWS_SECONDS: u32 = 2;
/// Once a frame has this many events and calls, those of its later ticks are dropped.
const MAX_NEWS: usize = 1 << 14;

/// Plays a replay, for a [`Watch`](crate::Watch) and a view that need not know the difference.
///
/// Times count from the first recorded tick. Scenes have the match's own ticks and no local player.
pub struct Player {
    tape: Tape,
    schema: Arc<Schema>,
    rate: TickRate,
    objects: Translation,
    events: Translation,
    constants: Option<Arc<dyn Any + Send + Sync>>,
    position: Duration,
    /// The first tick whose events have not been shown.
    unshown: u32,
    has_jumped: bool,
    scene: Scene,
    fault: Option<ReplayError>,
}

impl Player {
    /// Reads all of `source` and checks its checksums. Also returns the description and the
    /// attachment that [`Encoder::new`](super::Encoder::new) was given.
    ///
    /// # Errors
    /// If `source` fails, or is no replay of `G` that this build can read. One that is cut off or
    /// [damaged](Self::damage) opens, as long as its header, its attachment and one block are sound.
    pub fn open<G: Game, A: DeserializeOwned>(
        source: impl Read + Seek,
    ) -> Result<(Self, A, Vec<u8>), ReplayError> {
        let mut chunks = Chunks::open(source)?;
        let (offset, json) = chunks.expect(chunks::HEADER)?;
        let (header, about) = Header::read::<G, A>(offset, &json)?;
        let (_, attachment) = chunks.expect(chunks::ATTACHMENT)?;
        let (tape, schema) = (Tape::read(&mut chunks, &header)?, Arc::new(complete_schema::<G>()));
        let player = Self {
            rate: header.rate(),
            objects: Translation::new(&header.objects, &schema.objects),
            events: Translation::new(&header.events, &schema.events),
            constants: None,
            position: Duration::ZERO,
            unshown: tape.ticks.start,
            has_jumped: true,
            scene: empty_scene(&schema, header.rate()),
            fault: None,
            tape,
            schema,
        };
        Ok((player, about, attachment))
    }

    /// Has the scenes' worlds answer [`World::recorded`](crate::World::recorded) with `constants`:
    /// the numbers of the build that recorded the match, where drawing computes with them.
    #[must_use]
    pub fn with_constants(self, constants: impl Any + Send + Sync) -> Self {
        Self { constants: Some(Arc::new(constants)), has_jumped: true, ..self }
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u32 {
        self.tape.ticks.end - self.tape.ticks.start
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

    /// Where it stands.
    pub fn position(&self) -> Duration {
        self.position
    }

    /// Whether its recording was finished, and nothing of it is cut off or damaged.
    pub fn is_complete(&self) -> bool {
        self.tape.is_complete
    }

    /// The first damage that it passed over.
    pub fn damage(&self) -> Option<&ReplayError> {
        self.tape.damage.as_ref()
    }

    /// Whether the tick at which it stands was lost to damage. Time goes on, with the last states before it.
    pub fn is_in_gap(&self) -> bool {
        self.tape.is_lost(self.tape.ticks.start + self.rate.ticks_in(self.position))
    }

    /// Hands over every `E` in order, with its time. It decodes no states, and so is quick.
    ///
    /// # Errors
    /// If a block has the right checksum and yet does not decode.
    pub fn scan<E: Networked>(&self, mut visit: impl FnMut(Duration, E)) -> Result<(), ReplayError> {
        let (wanted, mut events) = (self.schema.event_kind::<E>(), Queue::default());
        self.tape.scan_events(|tick, recorded| {
            self.events.apply(recorded, &mut events);
            for (_, _, words) in events.iter().filter(|(_, kind, _)| *kind == wanted) {
                visit(self.time_of(tick - self.tape.ticks.start), from_words(words));
            }
        })
    }

    /// Jumps to `time`, or to the end. The next scene is a [first](Scene::is_first) one, with no earlier event.
    pub fn seek(&mut self, time: Duration) {
        self.position = time.min(self.duration());
        let index = self.rate.ticks_in(self.position);
        self.unshown = self.tape.ticks.start + index + u32::from(self.time_of(index) < self.position);
        (self.has_jumped, self.fault) = (true, None);
    }

    /// Moves on, as far as the end, and draws a frame with the events on the way.
    pub fn advance(&mut self, by: Duration) -> &Scene {
        if self.fault.is_none() {
            self.position = self.position.saturating_add(by).min(self.duration());
        }
        if std::mem::take(&mut self.has_jumped) {
            self.scene = empty_scene(&self.schema, self.rate);
            self.scene.world_mut().constants = self.constants.clone();
        }
        let since_start =
            self.position.as_nanos() * u128::from(self.rate.hz()) * u128::from(Moment::PER_TICK);
        let moment = Moment(Moment::of(Tick(self.tape.ticks.start)).0 + (since_start / 1_000_000_000) as u64);
        self.scene.begin(moment, (moment.tick(), 1.0), by.as_secs_f32());
        if self.fault.is_none() {
            self.fault = self.announce(moment.tick().0).and_then(|()| self.place(moment)).err();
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

    /// Why it stands still until the next seek: a block has the right checksum and yet does not decode.
    pub fn fault(&self) -> Option<&ReplayError> {
        self.fault.as_ref()
    }

    fn announce(&mut self, now: u32) -> Result<(), ReplayError> {
        let first = self.unshown.max(now.saturating_sub(NEWS_SECONDS * self.rate.hz()));
        let (mut events, mut count) = (Queue::default(), 0);
        self.unshown = now + 1;
        for tick in first..=now {
            if self.tape.is_lost(tick) {
                continue;
            }
            let (recorded, calls) = self.tape.news_at(tick)?;
            self.events.apply(recorded, &mut events);
            events.iter().for_each(|(id, kind, words)| self.scene.announce(id, kind, words));
            self.scene.news.calls.extend(calls.filter_map(|(_, name, fields)| {
                let (kind, info) =
                    (0..).zip(&self.schema.client_rpcs).find(|it| family(it.1.name) == name)?;
                Some(Call { kind, payload: (info.from_json)(fields)? })
            }));
            count += events.iter().count();
            if count + self.scene.news.calls.len() >= MAX_NEWS {
                break;
            }
        }
        Ok(())
    }

    fn place(&mut self, moment: Moment) -> Result<(), ReplayError> {
        let (tick, mut earlier, mut later) = (moment.tick(), Queue::default(), Queue::default());
        self.objects.apply(self.tape.states_at(tick.0)?, &mut earlier);
        if self.tape.ticks.contains(&(tick.0 + 1)) {
            self.objects.apply(self.tape.states_at(tick.0 + 1)?, &mut later);
        }
        let (mut later, alpha) = (later.iter().peekable(), moment.alpha(tick, tick + 1));
        for (id, kind, from) in earlier.iter() {
            while later.next_if(|it| it.0 < id).is_some() {}
            let pose = match later.next_if(|it| (it.0, it.1) == (id, kind)) {
                Some((_, _, to)) => Pose { to, ticks: (tick, tick + 1), alpha, ..Pose::still(from, tick) },
                None => Pose::still(from, tick),
            };
            self.scene.place(id, kind, pose);
        }
        Ok(())
    }
}

fn empty_scene(schema: &Arc<Schema>, tick_rate: TickRate) -> Scene {
    let (netcode, snapshot_rate) = (Netcode::Snapshots, tick_rate.hz());
    Scene::new(
        Arc::clone(schema),
        MatchInfo { netcode, tick_rate, snapshot_rate, max_rewind: Duration::ZERO },
        None,
    )
}
