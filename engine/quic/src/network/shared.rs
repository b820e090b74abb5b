//! A socket and its connections as all threads share them, and the background task that drives them.

use super::connection_state::ConnectionState;
use super::endpoint::{ReceivedPacket, ServerEndpoint, SharedConnection};
use super::interceptor::{Intercepted, Interceptor, address_for_quic};
use super::read_pacing::TIMER_RESOLUTION;
use super::receiving::RecvBatch;
use super::socket::Socket;
use super::udp::Udp;
use crate::{clock, wire};
use cinderkeep_directory::FourTuple;
use cinderkeep_engine::internal::prefetch;
use parking_lot::Mutex;
use quinn_proto::{ConnectionError, ConnectionEvent, Endpoint, Incoming, ServerConfig};
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Instant;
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
    socket: Socket,
    max_packet_bytes: u64,
    endpoint: Mutex<ServerEndpoint>,
    /// The background task must run sooner than it planned.
    plan_changed: Notify,
    /// A client wants to connect, or the last connection has drained.
    connections_changed: Notify,
}

/// The buffers of a thread that reads.
struct ReadBuffers {
    batch: RecvBatch,
    read_through: Instant,
    received: Vec<ReceivedPacket>,
    routed: Vec<(Instant, SharedConnection, ConnectionEvent)>,
}

thread_local! {
    static READER: RefCell<ReadBuffers> = RefCell::new(ReadBuffers { batch: RecvBatch::new(), read_through: clock::origin(), received: Vec::new(), routed: Vec::new() });
}

impl Network {
    pub fn new(socket: UdpSocket, config: ServerConfig) -> io::Result<Self> {
        let (socket, settings) =
            (Socket::new(Udp::new(socket)?), Arc::new(wire::settings::server_endpoint()));
        let max_packet_bytes = settings.get_max_udp_payload_size();
        let endpoint =
            ServerEndpoint::new(Endpoint::new(settings, Some(Arc::new(config)), false, None), &socket);
        Ok(Self(Arc::new(SharedNetwork {
            socket,
            max_packet_bytes,
            endpoint: Mutex::new(endpoint),
            plan_changed: Notify::new(),
            connections_changed: Notify::new(),
        })))
    }

    /// For a server whose socket no tick reads.
    pub fn without_ticks(self) -> Self {
        self.0.endpoint.lock().has_ticks = false;
        self
    }

    /// The port stays bound for as long as a clone lives.
    pub fn udp(&self) -> Arc<Udp> {
        self.0.socket.udp.clone()
    }

    /// Only the first call counts.
    pub fn set_interceptor(&self, interceptor: Arc<dyn Interceptor>) {
        let _ = self.0.socket.interceptor.set(interceptor);
    }

    /// For whatever can change what the tasks wait for.
    fn change<T>(&self, change: impl FnOnce(&mut ServerEndpoint) -> T) -> T {
        let mut endpoint = self.0.endpoint.lock();
        let result = change(&mut endpoint);
        let (planned, needed) = (endpoint.plan, endpoint.wake_plan());
        let is_sooner =
            needed.at.is_some_and(|at| planned.at.is_none_or(|then| at + TIMER_RESOLUTION < then));
        if is_sooner || (needed.at_each_packet && !planned.at_each_packet) {
            endpoint.plan = needed;
            self.0.plan_changed.notify_one();
        }
        if !endpoint.incoming.is_empty() || (endpoint.is_closed && endpoint.quic.open_connections() == 0) {
            self.0.connections_changed.notify_one();
        }
        result
    }

    /// Runs a connection's timers, and sends what it has to send. In steady play this needs no shared lock.
    pub(super) fn drive_connection(&self, state: &mut ConnectionState) {
        while let Some(handle) = state.handle {
            let (was_tick_driven, old_timer) = (state.is_tick_driven(), state.timer);
            state.drive(Instant::now(), &self.0.socket);
            let is_sooner = state.timer.is_some_and(|timer| old_timer.is_none_or(|old| timer < old));
            let first_event = state.quic.poll_endpoint_events();
            if first_event.is_none() && !is_sooner && was_tick_driven == state.is_tick_driven() {
                return;
            }
            let has_reply = self.change(|endpoint| {
                endpoint.tick_driven += usize::from(state.is_tick_driven());
                endpoint.tick_driven -= usize::from(was_tick_driven);
                let (mut next, mut has_reply) = (first_event, false);
                while let Some(event) = next {
                    if event.is_drained() {
                        (endpoint.connections[handle.0], state.handle, state.timer) = (None, None, None);
                    }
                    if let Some(reply) = endpoint.quic.handle_event(handle, event) {
                        state.quic.handle_event(reply);
                        has_reply = true;
                    }
                    next = state.quic.poll_endpoint_events();
                }
                endpoint.add_timer(handle.0, state.timer);
                has_reply
            });
            if !has_reply {
                return;
            }
        }
    }

    /// Reads what has arrived. Any error is left for the background task to meet.
    pub fn read_for_tick(&self) {
        // A flood is left to the background task, or every room would pay for it at every tick.
        let is_flooded = self.0.endpoint.lock().is_flooded();
        let _ = self.read(if is_flooded { MAX_PACKETS_PER_POLL } else { MAX_PACKETS_PER_TICK });
    }

    /// Reads until the socket is empty or `most` packets have been read, runs the timers that are due, and
    /// sends what cannot wait for a snapshot. Returns whether more packets may be waiting.
    fn read(&self, most: u32) -> io::Result<bool> {
        let (mut has_more, mut packets, mut has_timestamps) = (true, 0, None);
        READER.with_borrow_mut(|reader| {
            while has_more && packets < most {
                reader.batch.receive(&self.0.socket.udp, &mut reader.read_through)?;
                packets += self.deliver(reader);
                (has_more, has_timestamps) =
                    (reader.batch.is_full(), reader.batch.has_timestamps().or(has_timestamps));
            }
            io::Result::Ok(())
        })?;
        let now = Instant::now();
        let timed = self.change(|endpoint| {
            endpoint.read_pacing.note_read(now, packets);
            endpoint.has_timestamps = has_timestamps.unwrap_or(endpoint.has_timestamps);
            endpoint.take_timers(now)
        });
        let run_timer = |(handle, connection): (usize, SharedConnection)| {
            let state = &mut *connection.lock();
            if state.timer.is_some_and(|timer| timer <= now) {
                self.drive_connection(state);
            }
            (handle, state.timer)
        };
        let timers = Vec::from_iter(timed.into_iter().map(run_timer));
        if !timers.is_empty() {
            self.change(|endpoint| {
                timers.into_iter().for_each(|(handle, timer)| endpoint.add_timer(handle, timer))
            });
        }
        Ok(has_more)
    }

    /// Hands a batch's packets to their connections, and returns how many there were.
    fn deliver(&self, ReadBuffers { batch, received, routed, .. }: &mut ReadBuffers) -> u32 {
        let (socket, mut count) = (&self.0.socket, 0);
        // A datagram that waits keeps its whole packet in memory, so packets over the advertised size are dropped.
        let packets =
            batch.packets().inspect(|_| count += 1).filter(|it| it.2.len() as u64 <= self.0.max_packet_bytes);
        received.extend(packets.filter_map(|(arrived, meta, bytes)| {
            let intercepted = socket.interceptor.get().map(|interceptor| {
                let from = FourTuple { remote: wire::canonical(meta.addr), local_ip: meta.dst_ip };
                interceptor.receive(from, bytes, clock::time_of(arrived))
            });
            let (remote, local_ip, packet) = match intercepted {
                Some(Intercepted::Nothing) => return None,
                Some(Intercepted::Relayed(client, packet)) => (address_for_quic(client), None, packet),
                Some(Intercepted::Everything) | None => (meta.addr, meta.dst_ip, bytes),
            };
            Some(ReceivedPacket { arrived, remote, local_ip, bytes: packet.into() })
        }));
        if !received.is_empty() {
            self.route(received, routed);
        }
        routed.iter().for_each(|(_, connection, _)| prefetch(&**connection));
        routed.iter().for_each(|(_, connection, _)| connection.lock().prefetch_quic());
        for (arrived, connection, event) in routed.drain(..) {
            let state = &mut *connection.lock();
            if state.handle.is_some() {
                state.handle_packet(arrived, event);
                if !state.is_tick_driven() || state.ended.is_some() {
                    self.drive_connection(state);
                }
            }
        }
        count
    }

    // Not inlined, so that a profile shows how long the shared lock is held.
    #[inline(never)]
    fn route(
        &self,
        received: &mut Vec<ReceivedPacket>,
        routed: &mut Vec<(Instant, SharedConnection, ConnectionEvent)>,
    ) {
        self.change(|endpoint| {
            routed.extend(received.drain(..).filter_map(|packet| {
                let arrived = packet.arrived;
                endpoint.route(packet, &self.0.socket).map(|(connection, event)| (arrived, connection, event))
            }))
        });
    }

    /// The background task. It ends if the socket fails.
    pub async fn drive(self) -> io::Error {
        let mut readiness = None;
        loop {
            let has_more = match self.read(MAX_PACKETS_PER_POLL) {
                Ok(has_more) => has_more,
                Err(error) => return error,
            };
            let plan = self.change(|endpoint| {
                endpoint.plan = endpoint.wake_plan();
                endpoint.plan
            });
            readiness =
                plan.at_each_packet.then(|| readiness.or_else(|| self.0.socket.readiness().ok())).flatten();
            if has_more {
                tokio::task::yield_now().await;
            } else if plan.at_each_packet && readiness.is_none() {
                // The system has no file descriptor to spare, so the socket is polled.
                tokio::time::sleep(TIMER_RESOLUTION).await;
            } else {
                tokio::select! {
                    biased;
                    () = next_packet(readiness.as_ref()) => {}
                    () = self.0.plan_changed.notified() => {}
                    () = clock::sleep_until(plan.at.map(clock::time_of)) => {}
                }
            }
        }
    }

    /// The next client that wants to connect. It must be accepted, refused or retried. Only one task may wait.
    pub async fn next_incoming(&self) -> Incoming {
        loop {
            if let Some(incoming) = self.0.endpoint.lock().incoming.pop_front() {
                return incoming;
            }
            self.0.connections_changed.notified().await;
        }
    }

    /// Begins the handshake.
    pub(super) fn accept(&self, incoming: Incoming) -> Result<SharedConnection, ConnectionError> {
        let connection = self.change(|endpoint| {
            let response = &mut Vec::new();
            let (handle, quic) =
                endpoint.quic.accept(incoming, Instant::now(), response, None).map_err(|error| {
                    error.response.inspect(|transmit| _ = self.0.socket.try_send(transmit, response));
                    error.cause
                })?;
            let connection = Arc::new(Mutex::new(ConnectionState::new(handle, quic)));
            endpoint.connections.resize(endpoint.connections.len().max(handle.0 + 1), None);
            endpoint.timers.resize(endpoint.connections.len(), None);
            Ok::<_, ConnectionError>(endpoint.connections[handle.0].insert(connection).clone())
        })?;
        self.drive_connection(&mut connection.lock());
        Ok(connection)
    }

    pub fn refuse(&self, incoming: Incoming) {
        self.change(|endpoint| endpoint.refuse(incoming, &self.0.socket));
    }

    /// Asks the client to validate its address first.
    pub fn retry(&self, incoming: Incoming) {
        self.change(|endpoint| endpoint.retry(incoming, &self.0.socket));
    }

    /// Closed ones count until they have drained.
    pub fn open_connections(&self) -> usize {
        self.0.endpoint.lock().quic.open_connections()
    }

    /// Closes every connection and refuses later ones. It waits for as long as QUIC repeats the close to clients who
    /// missed it.
    pub async fn close(&self, reason: &str) {
        let connections = self.change(|endpoint| {
            endpoint.is_closed = true;
            while let Some(incoming) = endpoint.incoming.pop_front() {
                endpoint.refuse(incoming, &self.0.socket);
            }
            Vec::from_iter(endpoint.connections.iter().flatten().cloned())
        });
        for connection in connections {
            let state = &mut *connection.lock();
            state.close(wire::FINAL_CLOSE, reason);
            self.drive_connection(state);
        }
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
        assert!(network.read(32).unwrap());
    }
}
