//! Runs the session layer's router and rooms on tokio, with the wall clock.

use super::threads::RoomThreads;
use crate::clock::{self, Wakeup};
use crate::network::Network;
use cinderkeep_engine::Game;
use cinderkeep_session::{JoiningClient, RoomRegistry, RoomState, RoomSupervisor, Rooms, Router, Task};
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_blocking, yield_now};

pub(super) struct SessionDriver<G: Game> {
    router: Router<G>,
    registry: Arc<RoomRegistry<G>>,
    network: Network,
    threads: Arc<RoomThreads>,
    rooms: JoinSet<Option<()>>,
}

impl<G: Game> SessionDriver<G> {
    /// Call it inside the network's runtime.
    pub fn new(rooms: Rooms<G>, network: Network) -> Self {
        let (registry, threads) = (rooms.registry(), Arc::new(RoomThreads::new(rooms.max_threads)));
        Self {
            router: Router::new(rooms, crate::random::secret),
            registry,
            network,
            threads,
            rooms: JoinSet::new(),
        }
    }

    /// Routes `joining_clients` until the server is stopped or has drained, and gives the reason.
    pub async fn run(&mut self, joining_clients: &mut mpsc::UnboundedReceiver<JoiningClient>) -> String {
        let (wakeup, waker) = Wakeup::new();
        self.router.set_waker(&waker);
        loop {
            let deadline = self.router.poll(clock::now());
            self.spawn_tasks();
            if let Some(reason) = self.registry.stop_reason() {
                return reason;
            }
            tokio::select! {
                () = wakeup.wait(deadline) => {}
                Some(client) = joining_clients.recv() => self.router.join(client, clock::now()),
                Some(_closed) = self.rooms.join_next() => {}
            }
        }
    }

    /// Waits until every room of a stopped server has told its clients and dropped its match.
    pub async fn rooms_closed(&mut self) {
        self.spawn_tasks();
        while self.rooms.join_next().await.is_some() {}
    }

    fn spawn_tasks(&mut self) {
        while let Some(task) = self.router.poll_task() {
            match task {
                Task::Room(room) => {
                    _ = self.rooms.spawn(run_room(room, self.network.clone(), self.threads.clone()))
                }
                Task::Blocking(work) => _ = spawn_blocking(work),
            }
        }
    }
}

/// A sleeping room stays on the network's thread. It ends early, with `None`, only if a runtime has ended.
async fn run_room<G: Game>(
    mut room: RoomSupervisor<G>,
    network: Network,
    threads: Arc<RoomThreads>,
) -> Option<()> {
    let (wakeup, waker) = Wakeup::new();
    room.set_waker(waker);
    let mut state = room.poll(clock::now);
    loop {
        match state {
            RoomState::Asleep(until) => wakeup.wait(until).await,
            RoomState::Awake(_) => {
                let is_heavy = room.is_heavy();
                room.set_workers(RoomThreads::workers());
                let running = run_awake_room(room, network.clone(), wakeup.clone(), threads.clone());
                (room, state) = threads.run(is_heavy, running).await?;
                continue;
            }
            RoomState::NeedsRestart => {
                let restart = move || {
                    room.restart(clock::now);
                    room
                };
                room = spawn_blocking(restart).await.ok()?;
            }
            RoomState::Closed => return spawn_blocking(move || drop(room)).await.ok(),
        }
        state = room.poll(clock::now);
    }
}

/// It ends when the room sleeps or should change threads.
async fn run_awake_room<G: Game>(
    mut room: RoomSupervisor<G>,
    network: Network,
    wakeup: Arc<Wakeup>,
    threads: Arc<RoomThreads>,
) -> (RoomSupervisor<G>, RoomState) {
    loop {
        let state = room.poll(clock::now);
        let RoomState::Awake(deadline) = state else { return (room, state) };
        if threads.should_move(room.is_heavy()) {
            return (room, state);
        }
        match deadline <= clock::now() {
            // A room that is behind must let the others on its thread run.
            true => yield_now().await,
            false => wakeup.wait(Some(deadline)).await,
        }
        // What has reached the socket by now belongs to this tick.
        if room.has_connections() && deadline <= clock::now() {
            network.read_for_tick();
        }
    }
}
