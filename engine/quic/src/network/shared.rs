//! The endpoint behind a lock that all threads share, and the background task that drives it.

use super::endpoint::{ServerEndpoint, WakePlan};
use super::interceptor::Interceptor;
use super::read_pacing::TIMER_RESOLUTION;
use super::socket::{RecvBatch, Socket};
use super::udp::Udp;
use crate::clock;
use parking_lot::{Mutex, MutexGuard};
use quinn_proto::{Endpoint, Incoming, ServerConfig};
use std::io::{self, ErrorKind};
use std::net::UdpSocket;
use std::sync::Arc;
use tokio::io::Interest;
use tokio::sync::Notify;

/// These bound how long a flood can keep a tick waiting: the most packets that the background task reads
/// before it yields, and the most that a tick reads.
const MAX_PACKETS_PER_POLL: u32 = 32;
const MAX_PACKETS_PER_TICK: u32 = 512;

/// A socket and its connections. It works from any thread, while [`Self::drive`] runs on one.
#[derive(Clone)]
pub(crate) struct Network(Arc<SharedNetwork>);

struct SharedNetwork {
    state: Mutex<NetworkState>,
    /// The background task must run sooner than it planned.
    plan_changed: Notify,
    /// A client wants to connect, or the last connection has drained.
    connections_changed: Notify,
}

pub(super) struct NetworkState {
    pub endpoint: ServerEndpoint,
    batch: RecvBatch,
    /// What the background task is waiting for.
    plan: WakePlan,
}

impl Network {
    pub fn new(socket: UdpSocket, config: ServerConfig) -> io::Result<Self> {
        let quic = Endpoint::new(
            Arc::new(crate::wire::settings::server_endpoint()),
            Some(Arc::new(config)),
            false,
            None,
        );
        let endpoint = ServerEndpoint::new(quic, Socket::new(Udp::new(socket)?));
        let state = Mutex::new(NetworkState { endpoint, batch: RecvBatch::new(), plan: WakePlan::default() });
        Ok(Self(Arc::new(SharedNetwork {
            state,
            plan_changed: Notify::new(),
            connections_changed: Notify::new(),
        })))
    }

    /// For a server whose socket no tick reads.
    pub fn without_ticks(self) -> Self {
        self.lock().endpoint.has_ticks = false;
        self
    }

    /// The port stays bound for as long as a clone lives.
    pub fn udp(&self) -> Arc<Udp> {
        self.lock().endpoint.socket.udp.clone()
    }

    pub fn set_interceptor(&self, interceptor: Arc<dyn Interceptor>) {
        self.lock().endpoint.socket.interceptor = Some(interceptor);
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, NetworkState> {
        self.0.state.lock()
    }

    /// For whatever may read or send, since that can change what the tasks wait for.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut NetworkState) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        let (planned, needed) = (state.plan, state.endpoint.wake_plan());
        let is_sooner =
            needed.at.is_some_and(|at| planned.at.is_none_or(|then| at + TIMER_RESOLUTION < then));
        if is_sooner || (needed.at_each_packet && !planned.at_each_packet) {
            state.plan = needed;
            self.0.plan_changed.notify_one();
        }
        let endpoint = &state.endpoint;
        if !endpoint.incoming.is_empty() || (endpoint.is_closed && endpoint.open_connections() == 0) {
            self.0.connections_changed.notify_one();
        }
        // In a flood the background task would otherwise take the lock again before a waiting room has woken.
        MutexGuard::unlock_fair(state);
        result
    }

    /// Reads what has arrived. Any error is left for the background task to meet.
    pub fn read_for_tick(&self) {
        self.change(|NetworkState { endpoint, batch, .. }| {
            // A flood is left to the background task, or every room would pay for it at every tick.
            let most = if endpoint.is_flooded() { MAX_PACKETS_PER_POLL } else { MAX_PACKETS_PER_TICK };
            let _ = endpoint.read(batch, most);
        });
    }

    /// The background task. It ends if the socket fails.
    pub async fn drive(self) -> io::Error {
        let mut readiness = None;
        loop {
            let polled = self.change(|NetworkState { endpoint, batch, plan }| {
                let has_more = endpoint.read(batch, MAX_PACKETS_PER_POLL)?;
                *plan = endpoint.wake_plan();
                readiness = plan
                    .at_each_packet
                    .then(|| readiness.take().or_else(|| endpoint.readiness().ok()))
                    .flatten();
                Ok((has_more, *plan))
            });
            match polled {
                Err(error) => return error,
                Ok((true, _)) => tokio::task::yield_now().await,
                // The system has no file descriptor to spare, so the socket is polled.
                Ok((_, plan)) if plan.at_each_packet && readiness.is_none() => {
                    tokio::time::sleep(TIMER_RESOLUTION).await
                }
                Ok((_, plan)) => tokio::select! {
                    biased;
                    () = next_packet(readiness.as_ref()) => {}
                    () = self.0.plan_changed.notified() => {}
                    () = clock::sleep_until(plan.at.map(clock::time_of)) => {}
                },
            }
        }
    }

    /// The next client that wants to connect. It must be accepted, refused or retried. Only one task may wait.
    pub async fn next_incoming(&self) -> Incoming {
        loop {
            if let Some(incoming) = self.lock().endpoint.incoming.pop_front() {
                return incoming;
            }
            self.0.connections_changed.notified().await;
        }
    }

    pub fn refuse(&self, incoming: Incoming) {
        self.change(|state| state.endpoint.refuse(incoming));
    }

    /// Asks the client to validate its address first.
    pub fn retry(&self, incoming: Incoming) {
        self.change(|state| state.endpoint.retry(incoming));
    }

    /// Closed ones count until they have drained.
    pub fn open_connections(&self) -> usize {
        self.lock().endpoint.open_connections()
    }

    /// Closes every connection, and waits for as long as QUIC repeats that to clients who missed it.
    pub async fn close(&self, reason: &str) {
        self.change(|state| state.endpoint.close(reason));
        while self.open_connections() > 0 {
            self.0.connections_changed.notified().await;
        }
    }
}

async fn next_packet(readiness: Option<&tokio::net::UdpSocket>) {
    let Some(socket) = readiness else { return std::future::pending().await };
    let _ = socket.readable().await;
    // The other handle does the reading, so tokio's readiness flag has to be cleared by hand.
    let _ = socket.try_io(Interest::READABLE, || Err::<(), _>(ErrorKind::WouldBlock.into()));
}

#[cfg(test)]
mod tests {
    use crate::loopback;

    #[tokio::test]
    async fn empty_packets_count_toward_the_limit_on_one_read() {
        let (network, address) = loopback::network();
        let stranger = loopback::socket();
        (0..100).for_each(|_| _ = stranger.send_to(&[], address).unwrap());
        assert!(network.change(|state| state.endpoint.read(&mut state.batch, 32)).unwrap());
    }
}
