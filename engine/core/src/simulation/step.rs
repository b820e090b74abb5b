//! One tick of the rules, the same on the server and on a predicting client.

use super::behaviour::Hook;
use super::context::Context;
use super::game::Command;
use super::queue::Queue;
use super::schedule::Schedule;
use crate::hits::targets::Targets;
use crate::hits::{Perspective, Present};
use crate::rpc::Call;
use crate::rpc::Recipients;
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::state::table::Entry;
use crate::{Game, NetId, PlayerId, Random, Schema, Tick, TickRate, World};
use crate::{Rpc, RpcError};
use std::sync::Arc;

/// Hooks may spawn and despawn in turn, but a chain this long can only be a loop.
const MAX_BATCHES: usize = 1_000;
/// More objects than a few dozen players spawn or despawn at once.
const USUAL_BATCH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Authority,
    Predictor(PlayerId),
    /// Predicts every object, from guessed inputs.
    Guesser,
}

impl Role {
    #[inline]
    pub fn simulates(self, entry: &Entry) -> bool {
        match self {
            Self::Authority | Self::Guesser => true,
            Self::Predictor(player) => entry.is_adopted || entry.is_predicted_by(player),
        }
    }
}

/// The last ids that the authority gave out for what no client predicts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub objects: u32,
    pub events: u32,
}

/// All that hooks can reach, apart from the schedule that calls them.
pub(crate) struct State<G: Game> {
    pub game: G,
    pub world: World,
    pub tick: Tick,
    pub rate: TickRate,
    pub role: Role,
    pub seed: u64,
    pub counters: Counters,
    /// In player order.
    pub inputs: Vec<(PlayerId, G::Input)>,
    /// This tick's output, which whoever steps the simulation takes or discards: events, calls to
    /// clients and calls to the server.
    pub events: Queue,
    pub sent: Vec<(Recipients, Call)>,
    pub called: Vec<Call>,
    /// The payloads of calls that have been sent, for the next ones.
    pub spare_payloads: Vec<Vec<u8>>,
    pub(super) targets: Targets,
    pub(super) spawns: Queue,
    pub(super) despawns: Vec<NetId>,
}

impl<G: Game> State<G> {
    pub fn discard_output(&mut self) {
        self.events.clear();
        self.sent.clear();
        self.called.clear();
    }

    /// Only the authority's calls go anywhere.
    pub fn send<R: Rpc>(&mut self, recipients: Recipients, rpc: &R) -> Result<(), RpcError> {
        let call = Call::to_clients(&self.world.schema, rpc, self.spare_payloads.pop().unwrap_or_default())?;
        self.sent.extend((self.role == Role::Authority).then_some((recipients, call)));
        Ok(())
    }

    pub(super) fn next_object_id(&mut self) -> Option<NetId> {
        self.counters.objects = self.counters.objects.wrapping_add(1);
        (self.role == Role::Authority).then_some(NetId { root: self.counters.objects, path: 0 })
    }

    pub(super) fn next_event_id(&mut self) -> Option<NetId> {
        self.counters.events = self.counters.events.wrapping_add(1);
        (self.role == Role::Authority).then_some(NetId { root: 0, path: self.counters.events })
    }

    fn context<'a>(
        &'a mut self,
        perspective: &'a mut dyn Perspective,
        stream: u64,
        predictable: bool,
    ) -> Context<'a, G> {
        let random = Random::new(self.seed).fork(self.tick.0.into()).fork(stream);
        Context { state: self, perspective, predictable, random, current: None }
    }
}

pub(crate) struct Simulation<G: Game> {
    pub state: State<G>,
    schedule: Schedule<G>,
    batch: Vec<NetId>,
    words: Vec<i32>,
}

impl<G: Game> Simulation<G> {
    pub fn new(game: G, schema: Arc<Schema>, rate: TickRate, seed: u64, role: Role) -> Self {
        let state = State {
            game,
            world: World::new(schema),
            tick: Tick(0),
            rate,
            role,
            seed,
            counters: Counters::default(),
            inputs: Vec::new(),
            events: Queue::roomy(),
            sent: Vec::new(),
            called: Vec::new(),
            spare_payloads: Vec::new(),
            targets: Targets::default(),
            spawns: Queue::roomy(),
            despawns: Vec::with_capacity(USUAL_BATCH),
        };
        Self { state, schedule: G::schedule(), batch: Vec::with_capacity(USUAL_BATCH), words: Vec::new() }
    }

    /// Runs every world-loaded hook, and only then the starts of what they spawned.
    pub fn load_world(&mut self) {
        self.state.targets.forget();
        for stage in 0..self.schedule.stages.len() {
            self.run(stage, Hook::WorldLoaded, &mut Present);
        }
        self.apply_queued(&mut Present);
    }

    /// Despawns all that does not last, and loads `game` around what does.
    pub fn replace_world(&mut self, game: G) {
        let State { world, despawns, .. } = &mut self.state;
        let passing = world.entries().filter(|(kind, _)| !world.schema.object_type(*kind).lasting);
        despawns.extend(passing.map(|(_, entry)| entry.id));
        self.apply_queued(&mut Present);
        self.state.game = game;
        self.load_world();
    }

    /// Simulates the next tick with `state.inputs`. Follow it with [`Self::record`].
    pub fn step(&mut self, commands: &[Command], perspective: &mut dyn Perspective) {
        self.state.tick = self.state.tick + 1;
        self.state.targets.forget();
        for (index, command) in commands.iter().enumerate() {
            match command {
                Command::Join { player, name, is_bot } => {
                    self.run_all(Hook::Joined { player: *player, name, is_bot: *is_bot }, perspective)
                }
                Command::Leave { player } => self.run_all(Hook::Left(*player), perspective),
                &Command::Away { player, is_away } => {
                    self.run_all(Hook::Away { player, is_away }, perspective)
                }
                Command::Call { sender, call } => {
                    let (_, handler) = &self.schedule.handlers[usize::from(call.kind)];
                    handler(
                        &mut self.state.context(perspective, !(index as u64 + 1), false),
                        *sender,
                        &call.payload,
                    );
                    self.apply_queued(perspective);
                }
            }
        }
        self.run_all(Hook::Tick, perspective);
    }

    fn run_all(&mut self, hook: Hook<'_>, perspective: &mut dyn Perspective) {
        for stage in 0..self.schedule.stages.len() {
            self.run(stage, hook, perspective);
            self.apply_queued(perspective);
        }
    }

    /// Makes the world exactly `objects`, as of `tick`.
    pub fn restore<'a>(&mut self, tick: Tick, objects: impl Iterator<Item = (NetId, Kind, &'a [i32])>) {
        let world = &mut self.state.world;
        world.begin_loading();
        objects.for_each(|(id, kind, words)| _ = world.set(kind, id, words, &[]));
        world.end_loading();
        self.state.tick = tick;
    }

    /// Runs `edit` as one more authority-only behaviour.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Context<'_, G>)) {
        self.state.targets.forget();
        edit(&mut self.state.context(&mut Present, u64::MAX, false));
        self.apply_queued(&mut Present);
    }

    /// Ends the tick: rounds what this peer simulates to wire form, and adds it to `history`.
    pub fn record(&mut self, history: &mut History) {
        let State { world, tick, role, .. } = &mut self.state;
        world.round(&mut self.words, *role, |kind, id, words| {
            history.track(id, kind, words.len()).record(*tick, Some(words))
        });
        history.close_tick(*tick);
    }

    fn run(&mut self, index: usize, hook: Hook<'_>, perspective: &mut dyn Perspective) {
        let stage = &self.schedule.stages[index];
        if stage.authority_only && self.state.role != Role::Authority {
            return;
        }
        // Each hook draws its own numbers, and so does each player who joins in one tick.
        let purpose = match hook {
            Hook::WorldLoaded | Hook::Tick => 0,
            Hook::Start(_) => 1,
            Hook::Destroy(_) => 2,
            Hook::Joined { player, .. } => 3 | u64::from(player.0) << 8,
            Hook::Left(player) => 4 | u64::from(player.0) << 8,
            Hook::Away { player, is_away } => (7 + u64::from(is_away)) | u64::from(player.0) << 8,
        };
        let stream = purpose << 16 | index as u64;
        stage.behaviour.run(&mut self.state.context(perspective, stream, !stage.authority_only), hook);
    }

    fn apply_queued(&mut self, perspective: &mut dyn Perspective) {
        for _ in 0..MAX_BATCHES {
            if !self.state.spawns.is_empty() {
                self.apply_spawns(perspective);
            } else if !self.state.despawns.is_empty() {
                self.apply_despawns(perspective);
            } else {
                return;
            }
        }
        panic!("start or destroy hooks keep spawning and despawning without end");
    }

    fn apply_spawns(&mut self, perspective: &mut dyn Perspective) {
        let State { world, spawns, role, .. } = &mut self.state;
        self.batch.clear();
        for (id, kind, words) in spawns.iter() {
            let simulated = match *role {
                Role::Authority | Role::Guesser => true,
                Role::Predictor(player) => world.schema.object_type(kind).is_predicted_by(player, words),
            };
            if simulated {
                world.set(kind, id, words, &[]);
                self.batch.push(id);
            }
        }
        spawns.clear();
        self.state.targets.forget();
        self.batch.sort_unstable();
        for stage in 0..self.schedule.stages.len() {
            for at in 0..self.batch.len() {
                self.run(stage, Hook::Start(self.batch[at]), perspective);
            }
        }
    }

    fn apply_despawns(&mut self, perspective: &mut dyn Perspective) {
        let State { world, despawns, role, .. } = &mut self.state;
        self.batch.clear();
        despawns.retain(|id| world.find(*id).is_some_and(|(_, entry)| role.simulates(entry)));
        while !despawns.is_empty() {
            self.batch.append(despawns);
            self.batch.sort_unstable();
            self.batch.dedup();
            let doomed = |id: NetId| self.batch.binary_search(&id).is_ok();
            let dependants =
                world.entries().filter(|(_, it)| it.requires.is_some_and(doomed) && !doomed(it.id));
            despawns.extend(dependants.map(|(_, entry)| entry.id));
        }
        self.state.targets.forget();
        for stage in (0..self.schedule.stages.len()).rev() {
            for at in (0..self.batch.len()).rev() {
                self.run(stage, Hook::Destroy(self.batch[at]), perspective);
            }
        }
        self.state.world.retain(|_, entry| self.batch.binary_search(&entry.id).is_err());
        self.state.targets.forget();
    }
}
