//! One tick of the rules, the same on the server and on a predicting client.

use super::behaviour::Hook;
use super::context::Context;
use super::game::Command;
use super::motion_check::MotionCheck;
use super::schedule::{Schedule, ScheduledBehaviour};
use super::state::{PeerRole, SimulationState, USUAL_BATCH};
use crate::hits::{NoRewind, Perspective};
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::{Game, NetId, Schema, Tick, TickRate};
use std::sync::Arc;
use sync_wrapper::SyncWrapper;

/// Hooks may spawn and despawn further objects, but a chain this long can only be a loop.
const MAX_BATCHES: usize = 1_000;

pub(crate) struct Simulation<G: Game> {
    pub state: SimulationState<G>,
    /// Behaviours may hold a `RefCell`. They are reached only through `&mut`, so a client can still be `Sync`.
    schedule: SyncWrapper<Schedule<G>>,
    pub motion_check: Option<MotionCheck>,
    batch: Vec<NetId>,
    words: Vec<i32>,
    /// The world is being despawned, so what destroy hooks spawn is dropped unless its type is lasting.
    is_unloading: bool,
}

impl<G: Game> Simulation<G> {
    pub fn new(game: G, schema: Arc<Schema>, rate: TickRate, seed: u64, role: PeerRole) -> Self {
        let state = SimulationState::new(game, schema, rate, seed, role);
        Self {
            state,
            schedule: SyncWrapper::new(G::schedule()),
            motion_check: None,
            batch: Vec::with_capacity(USUAL_BATCH),
            words: Vec::new(),
            is_unloading: false,
        }
    }

    /// Runs every world-loaded hook, and only then the starts of what they spawned.
    pub fn load_world(&mut self) {
        self.state.targets.invalidate();
        for index in 0..self.schedule.get_mut().behaviours.len() {
            self.run(index, Hook::WorldLoaded, &mut NoRewind);
        }
        self.finish_edit();
    }

    /// Despawns every object whose type is not lasting, and loads `game`.
    pub fn replace_world(&mut self, game: G) {
        let SimulationState { world, despawns, .. } = &mut self.state;
        let not_lasting = world.entries().filter(|(kind, _)| !world.schema.object_type(*kind).lasting);
        despawns.extend(not_lasting.map(|(_, entry)| entry.id));
        self.is_unloading = true;
        self.apply_queued(&mut NoRewind);
        self.is_unloading = false;
        self.state.events.clear();
        self.state.peer_states.clear();
        self.state.game = game;
        self.load_world();
    }

    /// Simulates the next tick with `state.inputs`. Follow it with [`Self::record`].
    pub fn step(&mut self, commands: &[Command], perspective: &mut dyn Perspective) {
        self.begin_step(commands, perspective);
        commands.iter().enumerate().for_each(|(index, command)| self.apply(index, command, perspective));
        self.finish_step(perspective);
    }

    pub fn begin_step(&mut self, commands: &[Command], perspective: &mut dyn Perspective) {
        self.state.tick = self.state.tick + 1;
        self.state.targets.invalidate();
        if let Some(Command::ResetPeerStates) = commands.first() {
            self.state.peer_states.clear();
        }
        self.despawn_orphans(perspective);
    }

    /// `index` is the command's among those of the tick, and seeds its randomness.
    pub fn apply(&mut self, index: usize, command: &Command, perspective: &mut dyn Perspective) {
        match command {
            Command::Join { player, name, is_bot } => {
                self.run_all(Hook::Joined { player: *player, name, is_bot: *is_bot }, perspective)
            }
            &Command::Leave { player, is_spectating } => {
                self.run_all(Hook::Left { player, is_spectating }, perspective)
            }
            &Command::Away { player, is_away } => self.run_all(Hook::Away { player, is_away }, perspective),
            Command::Rpc { sender, rpc } => {
                // An RPC for the host has no handler, and is in a turn only if the server is dishonest.
                let Some((_, handler)) = self.schedule.get_mut().handlers.get(usize::from(rpc.kind)) else {
                    return;
                };
                let mut context = Context::new(&mut self.state, perspective, !(index as u64 + 1), false);
                handler(&mut context, *sender, &rpc.payload);
                self.apply_queued(perspective);
            }
            Command::ResetPeerStates => {}
        }
    }

    /// Runs the behaviours' `tick`.
    pub fn finish_step(&mut self, perspective: &mut dyn Perspective) {
        for index in 0..self.schedule.get_mut().behaviours.len() {
            let is_authority_only = self.schedule.get_mut().behaviours[index].authority_only;
            let mut check = self.motion_check.take_if(|_| is_authority_only);
            check.iter_mut().for_each(|it| it.before(&self.state.world));
            self.run(index, Hook::Tick, perspective);
            if let Some(mut check) = check {
                check.after(&self.state, index, self.schedule.get_mut().behaviours[index].name);
                self.motion_check = Some(check);
            }
            self.apply_queued(perspective);
        }
    }

    /// Despawns objects whose `requires` field was set to an object that was already gone.
    fn despawn_orphans(&mut self, perspective: &mut dyn Perspective) {
        let SimulationState { world, despawns, role, .. } = &mut self.state;
        // On a predicting client, a missing object may just be out of view.
        if !matches!(role, PeerRole::Predictor(_)) {
            let orphans = world.dependants().filter(|(_, required)| world.find(*required).is_none());
            despawns.extend(orphans.map(|(id, _)| id));
            self.apply_queued(perspective);
        }
    }

    fn run_all(&mut self, hook: Hook<'_>, perspective: &mut dyn Perspective) {
        for index in 0..self.schedule.get_mut().behaviours.len() {
            self.run(index, hook, perspective);
            self.apply_queued(perspective);
        }
    }

    /// Makes the world exactly `objects`, as of `tick`.
    pub fn restore<'a>(&mut self, tick: Tick, objects: impl Iterator<Item = (NetId, TypeIndex, &'a [i32])>) {
        let world = &mut self.state.world;
        world.begin_loading();
        objects.for_each(|(id, kind, words)| _ = world.set(kind, id, words, &[]));
        world.end_loading();
        self.state.tick = tick;
    }

    /// Runs `edit` as one more authority-only behaviour.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Context<'_, G>)) {
        self.state.targets.invalidate();
        edit(&mut Context::new(&mut self.state, &mut NoRewind, u64::MAX, false));
        self.finish_edit();
    }

    /// Finishes a change made between ticks. No rounding follows it, so `requires` fields are read here.
    fn finish_edit(&mut self) {
        self.apply_queued(&mut NoRewind);
        self.state.world.reread_requirements(&mut self.words);
    }

    /// Ends the tick: rounds what this peer simulates to wire form, and adds it to `history`.
    pub fn record(&mut self, history: &mut History) {
        let SimulationState { world, tick, role, .. } = &mut self.state;
        let simulates = |entry: &_| role.simulates(entry);
        world.round(&mut self.words, simulates, |kind, id, words| {
            history.track(id, kind, words.len()).record(*tick, Some(words))
        });
        history.close_tick(*tick);
    }

    fn run(&mut self, index: usize, hook: Hook<'_>, perspective: &mut dyn Perspective) {
        let ScheduledBehaviour { behaviour, authority_only, .. } = &self.schedule.get_mut().behaviours[index];
        if *authority_only && self.state.role != PeerRole::Authority {
            return;
        }
        // Each hook draws its own numbers, and so does each player who joins in one tick.
        let purpose = match hook {
            Hook::WorldLoaded | Hook::Tick => 0,
            Hook::Start(_) => 1,
            Hook::Destroy(_) => 2,
            Hook::Joined { player, .. } => 3 | u64::from(player.0) << 8,
            Hook::Left { player, .. } => 4 | u64::from(player.0) << 8,
            Hook::Away { player, is_away } => (7 + u64::from(is_away)) | u64::from(player.0) << 8,
        };
        let stream = purpose << 16 | index as u64;
        behaviour.run(&mut Context::new(&mut self.state, perspective, stream, !authority_only), hook);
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
        let SimulationState { world, spawns, role, .. } = &mut self.state;
        self.batch.clear();
        for (id, kind, words) in spawns.iter() {
            let simulated = match *role {
                PeerRole::Authority | PeerRole::RollbackPredictor => true,
                PeerRole::Predictor(player) => world.schema.object_type(kind).is_predicted_by(player, words),
            };
            if simulated && (!self.is_unloading || world.schema.object_type(kind).lasting) {
                world.set(kind, id, words, &[]);
                self.batch.push(id);
            }
        }
        spawns.clear();
        self.state.targets.invalidate();
        self.batch.sort_unstable();
        for index in 0..self.schedule.get_mut().behaviours.len() {
            for at in 0..self.batch.len() {
                self.run(index, Hook::Start(self.batch[at]), perspective);
            }
        }
    }

    fn apply_despawns(&mut self, perspective: &mut dyn Perspective) {
        let SimulationState { world, despawns, role, .. } = &mut self.state;
        self.batch.clear();
        despawns.retain(|id| world.find(*id).is_some_and(|(_, entry)| role.simulates(entry)));
        world.reread_requirements(&mut self.words);
        while !despawns.is_empty() {
            self.batch.append(despawns);
            self.batch.sort_unstable();
            self.batch.dedup();
            let in_batch = |id: NetId| self.batch.binary_search(&id).is_ok();
            let dependants = world.dependants().filter(|&(id, required)| in_batch(required) && !in_batch(id));
            despawns.extend(dependants.map(|(id, _)| id));
        }
        self.state.targets.invalidate();
        for index in (0..self.schedule.get_mut().behaviours.len()).rev() {
            for at in (0..self.batch.len()).rev() {
                self.run(index, Hook::Destroy(self.batch[at]), perspective);
            }
        }
        self.state.world.retain(|_, entry| self.batch.binary_search(&entry.id).is_err());
        self.state.targets.invalidate();
    }
}
