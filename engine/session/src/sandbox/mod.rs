//! A driver with a simulated network and a virtual clock, so that a seed reproduces any run.

mod empty_game;
mod network;
mod schedule;

pub use empty_game::EmptyGame;
pub use network::{SandboxNetwork, SandboxTransport};

use crate::{
    AccessControl, JoinProgress, Limits, PendingJoin, RoomRegistry, RoomState, RoomSupervisor, Rooms,
};
use crate::{Router, Task, Transport};
use cinderkeep_engine::{Game, Packet, Random};
use parking_lot::Mutex;
use schedule::PollSchedule;
use std::sync::Arc;
use std::time::Duration;

/// A server on a [`SandboxNetwork`]. Dropping it kills the server, which then tells its clients nothing.
pub struct SessionSandbox<G: Game> {
    /// The server's limits and bans.
    pub access: AccessControl,
    /// The handle on its rooms.
    pub registry: Arc<RoomRegistry<G>>,
    /// Rooms that are not polled, as if their threads were stuck.
    pub stuck_rooms: Vec<String>,
    /// While this is set, [blocking tasks](Task::Blocking) wait, as if for a slow disk.
    pub is_disk_stuck: bool,
    network: SandboxNetwork,
    pending: Vec<PendingJoin>,
    router: Router<G>,
    router_schedule: PollSchedule,
    rooms: Vec<(RoomSupervisor<G>, PollSchedule)>,
    blocking_tasks: Vec<Box<dyn FnOnce() + Send>>,
}

impl<G: Game> SessionSandbox<G> {
    /// Serves `rooms` to every client of `network`.
    pub fn new(rooms: Rooms<G>, limits: Limits, network: &SandboxNetwork) -> Self {
        let (access, random) = (AccessControl::default(), Mutex::new(Random::new(network.next_seed())));
        access.set_limits(limits);
        let (registry, router_schedule) = (rooms.registry(), PollSchedule::new());
        let router = Router::new(rooms, move || [(); 32].map(|()| random.lock().bits() as u8));
        router.set_waker(&router_schedule.waker());
        Self {
            access,
            registry,
            stuck_rooms: Vec::new(),
            is_disk_stuck: false,
            network: network.clone(),
            pending: Vec::new(),
            router,
            router_schedule,
            rooms: Vec::new(),
            blocking_tasks: Vec::new(),
        }
    }

    /// Does all that is due at the network's time.
    pub fn poll(&mut self) {
        let now = self.network.now();
        self.accept(now);
        for pending in std::mem::take(&mut self.pending) {
            match pending.poll(now) {
                JoinProgress::Waiting(pending) => self.pending.push(pending),
                JoinProgress::Ready(client) => {
                    self.router.join(client, now);
                    self.router_schedule.deadline = Some(now);
                }
                JoinProgress::Ended => {}
            }
        }
        if self.router_schedule.is_due(now) {
            self.router_schedule.deadline = self.router.poll(now);
        }
        while let Some(task) = self.router.poll_task() {
            match task {
                Task::Room(room) => {
                    let schedule = PollSchedule::new();
                    room.set_waker(schedule.waker());
                    self.rooms.push((room, schedule));
                }
                Task::Blocking(work) => self.blocking_tasks.push(work),
            }
        }
        if !self.is_disk_stuck {
            self.blocking_tasks.drain(..).for_each(|work| work());
        }
        self.rooms.retain_mut(|(room, schedule)| {
            while !self.stuck_rooms.iter().any(|name| name == room.name()) && schedule.is_due(now) {
                match room.poll(|| now) {
                    RoomState::Awake(deadline) => schedule.deadline = Some(deadline),
                    RoomState::Asleep(deadline) => schedule.deadline = deadline,
                    RoomState::NeedsRestart => {
                        room.restart(|| now);
                        schedule.deadline = Some(now);
                    }
                    RoomState::Closed => return false,
                }
            }
            true
        });
    }

    fn accept(&mut self, now: Duration) {
        while let Some((mut transport, address)) = self.network.accept() {
            let deadline = now + Duration::from_secs(self.access.limits().handshake_seconds.into());
            match self
                .access
                .check_handshake(address.ip(), now)
                .and_then(|()| self.access.admit(address, now))
            {
                Ok(permit) => {
                    // No two connections have the same address and time.
                    let mut random = Random::new(now.as_nanos() as u64).fork(address.port().into());
                    let challenge = [(); 32].map(|()| random.bits() as u8);
                    self.pending.push(PendingJoin::new(transport, permit, challenge, deadline, now));
                }
                Err(refusal) => {
                    self.access.record(address, &refusal, now);
                    transport.send(Packet::Close(refusal.reason));
                }
            }
        }
    }
}

impl<G: Game> Drop for SessionSandbox<G> {
    fn drop(&mut self) {
        self.network.forget_server();
    }
}
