//! The list of a server's rooms, which the rooms, the router and operators share. No packet passes through it.

use super::command::{Person, RoomCommand, RoomError};
use super::counters::{Counters, RoomCounters};
use super::mailbox::Mailbox;
use super::overload::OverloadDetector;
use crate::{PoolStatus, RoomStatus, ServerStatus};
use cinderkeep_engine::transport::build_name;
use cinderkeep_engine::{Game, Server};
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::Waker;
use std::time::Duration;

/// What clients are told when their server stops as asked.
pub const SHUT_DOWN: &str = "the server was shut down";
/// How often a room that is awake updates its entry.
pub(super) const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// Watches and steers a server's rooms from any thread. No method waits for a room.
pub struct RoomRegistry<G: Game> {
    name: String,
    build: String,
    is_draining: AtomicBool,
    state: Mutex<RegistryState<G>>,
}

struct RegistryState<G: Game> {
    rooms: Vec<RoomEntry<G>>,
    pools: Vec<PoolStatus>,
    /// The pools whose next room was made before they were renewed.
    renewed_pools: BTreeSet<String>,
    cached_status: Option<Arc<ServerStatus>>,
    counters: Counters,
    stop_reason: Option<String>,
    has_failed: bool,
    router: Waker,
    /// When the router was woken for a health check, if it has not run since.
    probed_at: Option<Duration>,
}

struct RoomEntry<G: Game> {
    commands: Mailbox<RoomCommand<G>>,
    status: RoomStatus,
    reported_at: Duration,
    ticks: u64,
    late_ticks: u64,
    overload: OverloadDetector,
}

impl<G: Game> RoomEntry<G> {
    fn count(&mut self, counted: &Counters, now: Duration) {
        self.reported_at = now;
        self.ticks += counted.ticks;
        self.late_ticks += counted.late_ticks;
        if self.status.asleep {
            return self.end_overload();
        }
        let was_overloaded = self.overload.is_overloaded();
        self.overload.add(now, counted.ticks, counted.late_ticks.max(counted.shed_ticks));
        let RoomStatus { name: room, players, bots, .. } = &self.status;
        match (was_overloaded, self.overload.is_overloaded()) {
            (false, true) => tracing::warn!(
                %room, players, bots,
                "the room is overloaded: give it fewer players, a lower tick rate or more CPU"
            ),
            (true, false) => tracing::info!(%room, "the room is no longer overloaded"),
            _ => {}
        }
    }

    /// For a room that has stopped ticking.
    fn end_overload(&mut self) {
        if std::mem::take(&mut self.overload).is_overloaded() {
            tracing::info!(room = %self.status.name, "the room is no longer overloaded, since it has stopped");
        }
    }

    fn counters(&self) -> RoomCounters {
        let (name, is_overloaded) = (self.status.name.clone(), self.overload.is_overloaded());
        RoomCounters { name, ticks: self.ticks, late_ticks: self.late_ticks, is_overloaded }
    }
}

/// For operators.
impl<G: Game> RoomRegistry<G> {
    /// The rooms and pools.
    pub fn status(&self) -> Arc<ServerStatus> {
        let RegistryState { rooms, pools, cached_status, .. } = &mut *self.state.lock();
        let gather = || {
            let rooms: Vec<_> = rooms.iter().map(|it| it.status.clone()).collect();
            let needs_password = match rooms.iter().find(|it| it.pool.is_none()) {
                Some(first) => first.needs_password,
                None => pools.first().is_some_and(|it| it.needs_password),
            };
            let (name, build, draining) = (self.name.clone(), self.build.clone(), self.is_draining());
            Arc::new(ServerStatus { name, build, needs_password, draining, rooms, pools: pools.clone() })
        };
        cached_status.get_or_insert_with(gather).clone()
    }

    /// The figures for metrics. An idle router has no heartbeat, so each call wakes it, and the next call
    /// sees whether it ran.
    pub fn counters(&self, now: Duration) -> Counters {
        let mut state = self.state.lock();
        let router_stall = now.saturating_sub(*state.probed_at.get_or_insert(now));
        state.router.wake_by_ref();
        let awake = state.rooms.iter().filter(|it| !it.status.asleep);
        let room_stalls = awake.map(|it| now.saturating_sub(it.reported_at + REPORT_INTERVAL));
        let rooms = state.rooms.iter().map(RoomEntry::counters).collect();
        Counters {
            longest_stall: room_stalls.fold(router_stall, Duration::max),
            rooms,
            ..state.counters.clone()
        }
    }

    /// Lets nobody in but those who reconnect, and sends each room's people away when its match is
    /// [over](crate::Match::over_when). The server stops when nobody is left.
    pub fn drain(&self) {
        if !self.is_draining.swap(true, SeqCst) {
            tracing::info!(
                "draining: nobody new is let in, and the server stops when its matches have ended"
            );
        }
        drop(self.change());
    }

    /// For when the function that makes a pool's matches has changed its settings. It discards the match that the pool
    /// keeps ready, and lets `update` change what lists say of the pool. Open rooms go on as they are.
    pub fn renew_pool(&self, pool: &str, update: impl FnOnce(&mut PoolStatus)) {
        let state = &mut *self.change();
        if let Some(status) = state.pools.iter_mut().find(|it| it.name == pool) {
            update(status);
            state.renewed_pools.insert(pool.into());
        }
    }

    /// Lets newcomers in again. Returns false if the server was not draining, or is already stopping.
    pub fn cancel_drain(&self) -> bool {
        self.change().stop_reason.is_none() && self.is_draining.swap(false, SeqCst)
    }

    /// Tells every room to give its clients `reason` and to close. Only the first call counts.
    pub fn stop(&self, reason: &str) {
        let mut state = self.change();
        if state.stop_reason.is_none() {
            state.stop_reason = Some(reason.into());
            state.rooms.iter().for_each(|it| _ = it.commands.send(RoomCommand::Stop(reason.into())));
        }
    }

    /// Why the server has stopped or is stopping.
    pub fn stop_reason(&self) -> Option<String> {
        self.state.lock().stop_reason.clone()
    }

    /// Whether it stopped because its only match panicked.
    pub fn has_failed(&self) -> bool {
        self.state.lock().has_failed
    }

    /// Has `room` run `work` between two ticks, and call `reply` once it has sent and reported the effects.
    /// That does not wake a sleeping room, and a panic in `work` is the room's. A room that fails or closes
    /// first drops both.
    pub fn run<T: 'static>(
        &self,
        room: &str,
        work: impl FnOnce(&mut Server<G>) -> T + Send + 'static,
        reply: impl FnOnce(T) + Send + 'static,
    ) -> Result<(), RoomError> {
        let work = move |server: &mut Server<G>| {
            let result = work(server);
            Box::new(move || reply(result)) as _
        };
        self.send(room, RoomCommand::Run(Box::new(work)))
    }

    /// Has `room` call `reply` with its players and spectators, as [`Self::run`] does.
    pub fn list_people(
        &self,
        room: &str,
        reply: impl FnOnce(Vec<Person>) + Send + 'static,
    ) -> Result<(), RoomError> {
        self.send(room, RoomCommand::ListPeople(Box::new(reply)))
    }

    fn send(&self, room: &str, command: RoomCommand<G>) -> Result<(), RoomError> {
        let commands = self.commands(room).ok_or_else(|| RoomError::NoSuchRoom(room.into()))?;
        commands.send(command).map_err(|_| RoomError::NoAnswer(room.into()))
    }
}

/// For the rooms and the router.
impl<G: Game> RoomRegistry<G> {
    pub(super) fn new(name: String) -> Self {
        let state = RegistryState {
            rooms: Vec::new(),
            pools: Vec::new(),
            renewed_pools: BTreeSet::new(),
            cached_status: None,
            counters: Counters::default(),
            stop_reason: None,
            has_failed: false,
            router: Waker::noop().clone(),
            probed_at: None,
        };
        Self { name, build: build_name::<G>(), is_draining: AtomicBool::new(false), state: Mutex::new(state) }
    }

    pub(super) fn set_router_waker(&self, waker: Waker) {
        self.state.lock().router = waker;
    }

    fn change(&self) -> MutexGuard<'_, RegistryState<G>> {
        let mut state = self.state.lock();
        state.cached_status = None;
        state.router.wake_by_ref();
        state
    }

    pub(super) fn add_pool(&self, status: PoolStatus) {
        self.change().pools.push(status);
    }

    pub(super) fn take_renewal(&self, pool: &str) -> bool {
        self.state.lock().renewed_pools.remove(pool)
    }

    /// Lists a room that is asleep, and gives the mailbox for its commands.
    pub(super) fn add_room(&self, status: RoomStatus) -> Mailbox<RoomCommand<G>> {
        let (mut state, commands) = (self.change(), Mailbox::new());
        if let Some(reason) = &state.stop_reason {
            let _ = commands.send(RoomCommand::Stop(reason.clone()));
        }
        state.counters.rooms_opened += 1;
        state.rooms.push(RoomEntry {
            commands: commands.clone(),
            status,
            reported_at: Duration::ZERO,
            ticks: 0,
            late_ticks: 0,
            overload: OverloadDetector::default(),
        });
        commands
    }

    pub(super) fn remove_room(&self, name: &str) {
        self.change().rooms.retain(|it| it.status.name != name);
    }

    pub(super) fn commands(&self, room: &str) -> Option<Mailbox<RoomCommand<G>>> {
        self.state.lock().rooms.iter().find(|it| it.status.name == room).map(|it| it.commands.clone())
    }

    pub(super) fn report(&self, status: RoomStatus, counted: &Counters, now: Duration) {
        let state = &mut *self.state.lock();
        state.counters.add(counted);
        let Some(entry) = state.rooms.iter_mut().find(|it| it.status.name == status.name) else { return };
        if entry.status != status {
            (entry.status, state.cached_status) = (status, None);
            state.router.wake_by_ref();
        }
        entry.count(counted, now);
    }

    /// For a room whose match has panicked, and can report no status.
    pub(super) fn report_failure(&self, name: &str) {
        let mut state = self.change();
        state.counters.room_failures += 1;
        for entry in state.rooms.iter_mut().filter(|it| it.status.name == name) {
            entry.end_overload();
            let status = &mut entry.status;
            (status.players, status.bots, status.spectators, status.asleep) = (0, 0, 0, true);
        }
    }

    /// Stops a server whose only match has panicked.
    pub(super) fn fail(&self) {
        self.state.lock().has_failed = true;
        self.stop("the server failed");
    }

    pub(super) fn is_draining(&self) -> bool {
        self.is_draining.load(SeqCst)
    }

    pub(super) fn answer_probe(&self) {
        self.state.lock().probed_at = None;
    }

    pub(super) fn stop_if_drained(&self) {
        let state = self.state.lock();
        let is_empty = state.rooms.iter().all(|it| it.status.players + it.status.spectators == 0);
        if is_empty && self.is_draining() && state.stop_reason.is_none() {
            drop(state);
            tracing::info!("stopping, since everyone has left");
            self.stop(SHUT_DOWN);
        }
    }
}
