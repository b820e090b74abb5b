//! What the rooms, the router and `Control` share. No packet passes through it.

use super::counters::{Counters, RoomCounters};
use super::orders::{Door, Order};
use super::overload::OverloadDetector;
use crate::internal::{PoolStatus, RoomStatus, SHUT_DOWN, ServerStatus};
use cinderkeep_engine::Game;
use cinderkeep_engine::internal::build_name;
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// How often a room that is awake brings its entry up to date.
pub(super) const REPORT_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Directory<G: Game> {
    name: String,
    build: String,
    is_draining: AtomicBool,
    has_failed: AtomicBool,
    contents: Mutex<Contents<G>>,
    /// Wakes [`Self::end`].
    news: Notify,
}

struct Contents<G: Game> {
    rooms: Vec<Entry<G>>,
    pools: Vec<PoolStatus>,
    cached: Option<Arc<ServerStatus>>,
    counters: Counters,
    stopped_for: Option<String>,
    /// When the network's thread was asked for a sign of life that it has yet to give.
    probed_at: Option<Instant>,
}

struct Entry<G: Game> {
    door: Door<G>,
    status: RoomStatus,
    reported_at: Instant,
    ticks: u64,
    late_ticks: u64,
    overload: OverloadDetector,
}

impl<G: Game> Entry<G> {
    fn count(&mut self, counted: &Counters) {
        self.reported_at = Instant::now();
        self.ticks += counted.ticks;
        self.late_ticks += counted.late_ticks;
        if self.status.asleep {
            return self.end_overload();
        }
        let was_overloaded = self.overload.is_overloaded();
        self.overload.add(self.reported_at, counted.ticks, counted.late_ticks);
        let RoomStatus { name: room, players, bots, .. } = &self.status;
        match (was_overloaded, self.overload.is_overloaded()) {
            (false, true) => tracing::warn!(
                %room, players, bots,
                "the room keeps missing its ticks: give it fewer players, a lower tick rate or more CPU"
            ),
            (true, false) => tracing::info!(%room, "the room no longer misses its ticks"),
            _ => {}
        }
    }

    /// For a room that has stopped ticking.
    fn end_overload(&mut self) {
        if std::mem::take(&mut self.overload).is_overloaded() {
            tracing::info!(room = %self.status.name, "the room no longer misses its ticks, since it has stopped");
        }
    }

    fn counters(&self) -> RoomCounters {
        let (name, is_overloaded) = (self.status.name.clone(), self.overload.is_overloaded());
        RoomCounters { name, ticks: self.ticks, late_ticks: self.late_ticks, is_overloaded }
    }
}

impl<G: Game> Directory<G> {
    pub fn new(name: String) -> Self {
        let (rooms, pools, cached, counters, stopped_for, probed_at) = Default::default();
        Self {
            name,
            build: build_name::<G>(),
            is_draining: AtomicBool::new(false),
            has_failed: AtomicBool::new(false),
            contents: Mutex::new(Contents { rooms, pools, cached, counters, stopped_for, probed_at }),
            news: Notify::new(),
        }
    }

    fn change(&self) -> MutexGuard<'_, Contents<G>> {
        let mut contents = self.contents.lock();
        contents.cached = None;
        self.news.notify_one();
        contents
    }

    pub fn add_pool(&self, status: PoolStatus) {
        self.change().pools.push(status);
    }

    pub fn add_room(&self, door: Door<G>, status: RoomStatus) {
        let mut contents = self.change();
        if let Some(reason) = &contents.stopped_for {
            let _ = door.send(Order::Stop(reason.clone()));
        }
        contents.counters.rooms_opened += 1;
        let (ticks, late_ticks, overload) = Default::default();
        contents.rooms.push(Entry { door, status, reported_at: Instant::now(), ticks, late_ticks, overload });
    }

    pub fn remove_room(&self, name: &str) {
        self.change().rooms.retain(|it| it.status.name != name);
    }

    pub fn report(&self, status: RoomStatus, counted: &Counters) {
        let contents = &mut *self.contents.lock();
        contents.counters.add(counted);
        let Some(entry) = contents.rooms.iter_mut().find(|it| it.status.name == status.name) else { return };
        if entry.status != status {
            (entry.status, contents.cached) = (status, None);
            self.news.notify_one();
        }
        entry.count(counted);
    }

    /// For a room whose match is gone, and cannot be asked.
    pub fn report_failure(&self, name: &str) {
        let mut contents = self.change();
        contents.counters.room_failures += 1;
        for entry in contents.rooms.iter_mut().filter(|it| it.status.name == name) {
            entry.end_overload();
            let status = &mut entry.status;
            (status.players, status.bots, status.spectators, status.asleep) = (0, 0, 0, true);
        }
    }

    pub fn door(&self, name: &str) -> Option<Door<G>> {
        self.contents.lock().rooms.iter().find(|it| it.status.name == name).map(|it| it.door.clone())
    }

    pub fn status(&self) -> Arc<ServerStatus> {
        let Contents { rooms, pools, cached, .. } = &mut *self.contents.lock();
        let gather = || {
            let rooms: Vec<_> = rooms.iter().map(|it| it.status.clone()).collect();
            let needs_password = match rooms.iter().find(|it| it.pool.is_none()) {
                Some(first) => first.needs_password,
                None => pools.first().is_some_and(|it| it.needs_password),
            };
            let (name, build, draining) = (self.name.clone(), self.build.clone(), self.is_draining());
            Arc::new(ServerStatus { name, build, needs_password, draining, rooms, pools: pools.clone() })
        };
        cached.get_or_insert_with(gather).clone()
    }

    /// An idle server has no heartbeat, so each call asks the network's thread for one, and the next judges it.
    pub fn counters(&self) -> Counters {
        let mut contents = self.contents.lock();
        let network = contents.probed_at.get_or_insert_with(Instant::now).elapsed();
        self.news.notify_one();
        let awake = contents.rooms.iter().filter(|it| !it.status.asleep);
        let overdue = awake.map(|it| it.reported_at.elapsed().saturating_sub(REPORT_INTERVAL));
        let rooms = contents.rooms.iter().map(Entry::counters).collect();
        Counters { longest_stall: overdue.fold(network, Duration::max), rooms, ..contents.counters.clone() }
    }

    pub fn drain(&self) {
        if !self.is_draining.swap(true, SeqCst) {
            tracing::info!(
                "draining: nobody new is let in, and the server stops when its matches have ended"
            );
        }
        drop(self.change());
    }

    /// Stops a server whose only match has panicked.
    pub fn fail(&self) {
        self.has_failed.store(true, SeqCst);
        self.stop("the server failed");
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(SeqCst)
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining.load(SeqCst)
    }

    /// The first reason stands.
    pub fn stop(&self, reason: &str) {
        let mut contents = self.change();
        if contents.stopped_for.is_none() {
            contents.stopped_for = Some(reason.into());
            contents.rooms.iter().for_each(|it| _ = it.door.send(Order::Stop(reason.into())));
        }
    }

    pub fn stopped_for(&self) -> Option<String> {
        self.contents.lock().stopped_for.clone()
    }

    /// Waits until the server is stopped or has drained, and gives the reason. Only one task may call it.
    pub async fn end(&self) -> String {
        loop {
            let is_deserted = {
                let mut contents = self.contents.lock();
                contents.probed_at = None;
                contents.rooms.iter().all(|it| it.status.players + it.status.spectators == 0)
            };
            match self.stopped_for() {
                Some(reason) => return reason,
                None if is_deserted && self.is_draining() => {
                    tracing::info!("stopping, since everyone has left");
                    self.stop(SHUT_DOWN);
                }
                None => self.news.notified().await,
            }
        }
    }
}
