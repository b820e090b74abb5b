//! The server's end of QUIC: quinn's state machines, driven by the rooms' ticks.
//!
//! quinn's own runtime wakes a chain of tasks for every packet. Here a tick reads all that has arrived, and
//! sends its snapshots itself. A task looks after the socket only while there is more than steady play.

mod connection;
mod download_rate;
mod hub;
mod slot;
mod socket;
#[cfg(test)]
mod tests;
mod traffic;

pub(crate) use connection::Connection;
pub(crate) use download_rate::{DownloadRate, Packets};

use crate::wire::sleep_until;
use hub::{Hub, Plan, Reading};
use parking_lot::{Mutex, MutexGuard};
use quinn_proto::{ConnectionError, Endpoint, Incoming, ServerConfig};
use socket::{Batch, Socket};
use std::io::{self, ErrorKind};
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::Interest;
use tokio::sync::Notify;

/// The shortest wait that the runtime's timers tell apart.
const TIMER_STEP: Duration = Duration::from_millis(1);
/// So that no flood keeps a tick waiting: the most packets that the task reads before it lets others run,
/// and the most that a tick reads.
const PACKETS_A_TURN: u32 = 32;
const PACKETS_A_TICK: u32 = 512;

/// A socket and its connections. It works from any thread, while [`Self::drive`] runs on one.
#[derive(Clone)]
pub(crate) struct Network(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    download_rate: Mutex<DownloadRate>,
    /// The task must run sooner than it planned.
    hurry: Notify,
    /// A client knocks, or the last connection has drained.
    news: Notify,
}

struct State {
    hub: Hub,
    batch: Batch,
    /// What the task is waiting for.
    plan: Plan,
}

impl Network {
    pub fn new(socket: UdpSocket, config: ServerConfig) -> io::Result<Self> {
        let settings = Arc::new(crate::wire::settings::server_endpoint());
        let hub =
            Hub::new(Endpoint::new(settings, Some(Arc::new(config)), false, None), Socket::new(socket)?);
        let state = Mutex::new(State { hub, batch: Batch::new(), plan: Plan::default() });
        Ok(Self(Arc::new(Shared {
            state,
            download_rate: Mutex::default(),
            hurry: Notify::new(),
            news: Notify::new(),
        })))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock()
    }

    pub fn download_rate(&self) -> MutexGuard<'_, DownloadRate> {
        self.0.download_rate.lock()
    }

    /// For whatever may read or send.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let (planned, needed) = (state.plan, state.hub.plan());
        let is_sooner = needed.at.is_some_and(|at| planned.at.is_none_or(|then| at + TIMER_STEP < then));
        if is_sooner || (needed.at_each_packet && !planned.at_each_packet) {
            state.plan = needed;
            self.0.hurry.notify_one();
        }
        if !state.hub.incoming.is_empty() || (state.hub.is_closed && state.hub.open_connections() == 0) {
            self.0.news.notify_one();
        }
        // In a flood the task would otherwise take the lock again before a waiting room has woken.
        MutexGuard::unlock_fair(state);
        result
    }

    /// Reads what has arrived, for a tick. Returns whether that has given a task of the network's work.
    pub fn gather(&self) -> bool {
        // The task will meet any error too.
        let reading = self.change(|State { hub, batch, .. }| {
            // A flood is the task's to read, or every room would pay for it at every tick.
            hub.read(batch, if hub.is_flooded() { PACKETS_A_TURN } else { PACKETS_A_TICK })
        });
        reading.is_ok_and(|it| it.has_woken_a_task)
    }

    /// Sends what connections have been given.
    pub fn flush(&self) {
        self.change(|state| state.hub.flush());
    }

    /// Does whatever no tick does, until the socket fails.
    pub async fn drive(self) -> io::Error {
        let mut watch = None;
        loop {
            let turn = self.change(|State { hub, batch, plan }| {
                let reading = hub.read(batch, PACKETS_A_TURN)?;
                *plan = hub.plan();
                watch = plan.at_each_packet.then(|| watch.take().or_else(|| hub.watch().ok())).flatten();
                Ok((reading, *plan))
            });
            match turn {
                Err(error) => return error,
                Ok((Reading { has_more: true, .. }, _)) => tokio::task::yield_now().await,
                // Without a handle to spare, it looks as often as it can.
                Ok((_, plan)) if plan.at_each_packet && watch.is_none() => {
                    tokio::time::sleep(TIMER_STEP).await
                }
                Ok((_, plan)) => tokio::select! {
                    biased;
                    () = next_packet(watch.as_ref()) => {}
                    () = self.0.hurry.notified() => {}
                    () = sleep_until(plan.at) => {}
                },
            }
        }
    }

    /// The next client that knocks, which must be accepted, refused or retried. Only one task may wait.
    pub async fn next_incoming(&self) -> Incoming {
        loop {
            if let Some(incoming) = self.lock().hub.incoming.pop_front() {
                return incoming;
            }
            self.0.news.notified().await;
        }
    }

    /// Begins the handshake.
    pub fn accept(&self, incoming: Incoming) -> Result<Connection, ConnectionError> {
        self.change(|state| state.hub.accept(incoming)).map(|key| Connection::new(self.clone(), key))
    }

    pub fn refuse(&self, incoming: Incoming) {
        self.change(|state| state.hub.refuse(incoming));
    }

    /// Asks the client to prove its address first.
    pub fn retry(&self, incoming: Incoming) {
        self.change(|state| state.hub.retry(incoming));
    }

    /// Closed ones count until they have drained.
    pub fn open_connections(&self) -> usize {
        self.lock().hub.open_connections()
    }

    /// Ends every connection, and waits for as long as QUIC repeats that to those who missed it.
    pub async fn close(&self, reason: &str) {
        self.change(|state| state.hub.close(reason));
        while self.open_connections() > 0 {
            self.0.news.notified().await;
        }
    }
}

async fn next_packet(watch: Option<&tokio::net::UdpSocket>) {
    let Some(watch) = watch else { return std::future::pending().await };
    let _ = watch.readable().await;
    // The other handle does the reading, so this one is told that it has been done.
    let _ = watch.try_io(Interest::READABLE, || Err::<(), _>(ErrorKind::WouldBlock.into()));
}
