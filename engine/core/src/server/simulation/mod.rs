//! The authoritative simulation, with its clock and its history.

mod clock;
mod hosted_step;
mod next_world;
mod sync_test;

pub(super) use clock::LAST_TICK;
pub(super) use hosted_step::HostState;
pub(super) use next_world::{NextWorld, attachment_of};
pub(super) use sync_test::SyncTest;

use crate::config::match_info::MatchInfo;
use crate::present::object::ObjectPose;
use crate::primitives::time::SubTick;
use crate::replay::Frame;
use crate::replay::saved_world::{Roster, SavedWorld};
use crate::simulation::schedule::complete_schema;
use crate::simulation::state::{PeerRole, SimulationState};
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::state::state_list::StateList;
use crate::wire::handshake::WorldInfo;
use crate::wire::snapshot::EVENT_SECONDS;
use crate::{Context, Game, Netcode, Scene, Schema, ServerConfig, Tick, TickRate, World};
use clock::TickClock;
use std::collections::VecDeque;
use std::sync::Arc;

/// Pruning the history touches cold memory of every object, so it is not done in each tick.
const PRUNE_INTERVAL_TICKS: u32 = 4;

type FrameObserver<G> = Box<dyn FnMut(&G, &World, Frame) + Send>;

pub(super) struct ServerSim<G: Game> {
    pub info: MatchInfo,
    pub clock: TickClock,
    simulation: Simulation<G>,
    pub history: History,
    history_ticks: u32,
    /// What clients are told of the world that was loaded last.
    pub world_info: WorldInfo,
    /// Set when the world changes between ticks, which a client cannot follow from inputs alone.
    pub was_edited: bool,
    pub host: Option<HostState<G>>,
    pub roster: Roster,
    pub observer: Option<FrameObserver<G>>,
    /// The scene, and each tick's events that it has yet to show. It is made on first use.
    scene: Option<(Scene, VecDeque<StateList>)>,
}

impl<G: Game> ServerSim<G> {
    /// Loads the world as tick 0, or restores a saved one at its tick. The caller then records that.
    pub fn new(
        world: NextWorld<G>,
        saved: Option<SavedWorld>,
        config: &ServerConfig,
        history_seconds: u32,
    ) -> Self {
        let ServerConfig { netcode, tick_rate, max_rewind, seed, .. } = *config;
        let (game, world_info) = world.split(0, Tick(0));
        let schema = Arc::new(complete_schema::<G>());
        let mut sim = Self {
            info: MatchInfo { netcode, tick_rate, snapshot_rate: config.snapshot_hz(), max_rewind },
            clock: TickClock::new(tick_rate, Tick(0)),
            history: History::preallocated(&schema),
            history_ticks: history_seconds * tick_rate.hz(),
            simulation: Simulation::new(game, schema, tick_rate, seed, PeerRole::Authority),
            world_info,
            was_edited: false,
            host: None,
            roster: Roster::default(),
            observer: None,
            scene: None,
        };
        let checks_motion = cfg!(debug_assertions) && matches!(netcode, Netcode::Rollback { .. });
        sim.simulation.motion_check = checks_motion.then(Default::default);
        match saved {
            None => sim.simulation.load_world(),
            Some(saved) => {
                sim.roster = saved.load_into(sim.state_mut());
                (sim.clock, sim.world_info.begins) = (TickClock::new(tick_rate, sim.tick()), sim.tick());
            }
        }
        sim
    }

    pub fn state(&self) -> &SimulationState<G> {
        &self.simulation.state
    }

    pub fn state_mut(&mut self) -> &mut SimulationState<G> {
        &mut self.simulation.state
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.state().world.schema
    }

    pub fn rate(&self) -> TickRate {
        self.info.tick_rate
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Tick {
        self.state().tick
    }

    /// The tick that the clock has reached. [`Self::tick`] falls behind it while a netcode waits for inputs.
    pub fn tick_count(&self) -> Tick {
        self.clock.tick_count
    }

    /// The first tick of the history.
    pub fn oldest_tick(&self) -> Tick {
        self.tick() - self.history_ticks
    }

    /// How many times snapshots or turns have been due since the start.
    pub fn updates_due(&self) -> u64 {
        u64::from(self.tick_count().0) * u64::from(self.info.snapshot_rate) / u64::from(self.rate().hz())
    }

    /// Adds the tick to the history, and hands it to the observer and the scene.
    pub fn record(&mut self) {
        self.history.prefetch_newest();
        self.simulation.record(&mut self.history);
        let state = &self.simulation.state;
        if let Some(observer) = &mut self.observer {
            let is_new_world = state.tick == self.world_info.begins;
            observer(&state.game, &state.world, Frame::copy(state, &self.history, is_new_world));
        }
        if state.tick.0.is_multiple_of(PRUNE_INTERVAL_TICKS) {
            self.history.forget_baselines_before(self.oldest_tick(), &state.world.schema, state.rate);
        }
        if let Some((_, unseen)) = &mut self.scene {
            if unseen.len() as u32 == EVENT_SECONDS * state.rate.hz() {
                unseen.pop_front();
            }
            unseen.push_back(state.events.clone());
        }
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Context<'_, G>)) {
        self.simulation.edit(edit);
        self.was_edited = true;
    }

    pub fn begin_world(&mut self, world: NextWorld<G>) {
        let (game, world_info) = world.split(self.world_info.number.wrapping_add(1), self.tick() + 1);
        self.simulation.replace_world(game);
        self.history.shrink_pools();
        (self.world_info, self.scene, self.was_edited) = (world_info, None, true);
    }

    pub fn scene(&mut self) -> &Scene {
        let state = &self.simulation.state;
        let new = || (Scene::new(state.world.schema.clone(), self.info, None), VecDeque::new());
        let (scene, events) = self.scene.get_or_insert_with(new);
        scene.begin(SubTick::of(state.tick), (state.tick, 1.0), 0.0);
        for (id, kind, words) in self.history.states_at(state.tick) {
            scene.place(id, kind, ObjectPose::still(words, state.tick));
        }
        for tick in events.drain(..) {
            tick.iter().for_each(|(id, kind, words)| scene.push_event(id, kind, words));
        }
        scene.finish();
        scene
    }
}
