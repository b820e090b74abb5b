//! What a socket's connections share: the routing of packets to them, new clients, and when the socket must be read.

use super::connection_state::ConnectionState;
use super::read_pacing::ReadPacing;
use super::socket::Socket;
use parking_lot::Mutex;
use quinn_proto::{ConnectionEvent, DatagramEvent, Endpoint, Incoming};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Each snapshot moves its connection's timer on. Looking at those of a few ticks at once saves waking for each.
const TIMERS_TOGETHER: Duration = Duration::from_millis(40);

pub(super) type SharedConnection = Arc<Mutex<ConnectionState>>;

/// When the background task must run.
#[derive(Clone, Copy, Default)]
pub(super) struct WakePlan {
    pub at_each_packet: bool,
    pub at: Option<Instant>,
}

/// A packet on its way from the socket to its connection.
pub(super) struct ReceivedPacket {
    pub arrived: Instant,
    pub remote: std::net::SocketAddr,
    pub local_ip: Option<std::net::IpAddr>,
    pub bytes: bytes::BytesMut,
}

pub(super) struct ServerEndpoint {
    pub quic: Endpoint,
    /// False for a directory, which has no ticks and must pass each packet on at once.
    pub has_ticks: bool,
    /// Whether the system says when packets arrived, so that reading them late loses nothing.
    pub has_timestamps: bool,
    pub read_pacing: ReadPacing,
    /// The connections that have not drained, by quinn's handle.
    pub connections: Vec<Option<SharedConnection>>,
    /// For each of them, a time before which its timer is not due.
    pub timers: Vec<Option<Instant>>,
    /// How many are [tick-driven](ConnectionState::is_tick_driven).
    pub tick_driven: usize,
    /// No connection's timer is due before this.
    pub next_timer: Option<Instant>,
    pub incoming: VecDeque<Incoming>,
    pub is_closed: bool,
    /// What the background task is waiting for.
    pub plan: WakePlan,
}

impl ServerEndpoint {
    pub fn new(quic: Endpoint, socket: &Socket) -> Self {
        Self {
            quic,
            has_ticks: true,
            has_timestamps: false,
            read_pacing: ReadPacing::new(Instant::now(), socket.udp.receive_buffer_bytes()),
            connections: Vec::new(),
            timers: Vec::new(),
            tick_driven: 0,
            next_timer: None,
            incoming: VecDeque::new(),
            is_closed: false,
            plan: WakePlan::default(),
        }
    }

    /// While every connection gets snapshots, the socket is read once a tick instead of on each packet.
    pub fn wake_plan(&self) -> WakePlan {
        let are_all_tick_driven =
            self.has_ticks && self.tick_driven > 0 && self.tick_driven == self.quic.open_connections();
        let next_read = self.read_pacing.next_read().filter(|_| are_all_tick_driven && self.has_timestamps);
        WakePlan {
            at_each_packet: next_read.is_none(),
            at: next_read.into_iter().chain(self.next_timer).min(),
        }
    }

    pub fn is_flooded(&self) -> bool {
        self.read_pacing.next_read().is_none()
    }

    pub fn add_timer(&mut self, handle: usize, timer: Option<Instant>) {
        for earliest in [&mut self.timers[handle], &mut self.next_timer] {
            *earliest = earliest.iter().copied().chain(timer).min();
        }
    }

    /// The connections whose timers may be due, each with its handle. The caller must add their timers again.
    pub fn take_timers(&mut self, now: Instant) -> Vec<(usize, SharedConnection)> {
        if self.next_timer.is_none_or(|timer| timer > now) {
            return Vec::new();
        }
        let take = |(handle, timer): (usize, &mut Option<Instant>)| {
            timer.take_if(|at| *at <= now + TIMERS_TOGETHER)?;
            Some((handle, self.connections[handle].clone()?))
        };
        let taken = self.timers.iter_mut().enumerate().filter_map(take).collect();
        self.next_timer = self.timers.iter().flatten().copied().min();
        taken
    }

    /// Gives the packet's connection, if it has one. Any other packet is answered or queued here.
    pub fn route(
        &mut self,
        packet: ReceivedPacket,
        socket: &Socket,
    ) -> Option<(SharedConnection, ConnectionEvent)> {
        let (ReceivedPacket { arrived, remote, local_ip, bytes }, response) = (packet, &mut Vec::new());
        match self.quic.handle(arrived, remote, local_ip, None, bytes, response)? {
            DatagramEvent::ConnectionEvent(handle, event) => {
                return Some((self.connections.get(handle.0)?.clone()?, event));
            }
            DatagramEvent::NewConnection(incoming) if self.is_closed => self.refuse(incoming, socket),
            DatagramEvent::NewConnection(incoming) => self.incoming.push_back(incoming),
            DatagramEvent::Response(transmit) => _ = socket.try_send(&transmit, response),
        }
        None
    }

    pub fn refuse(&mut self, incoming: Incoming, socket: &Socket) {
        let response = &mut Vec::new();
        socket.try_send(&self.quic.refuse(incoming, response), response);
    }

    pub fn retry(&mut self, incoming: Incoming, socket: &Socket) {
        let response = &mut Vec::new();
        match self.quic.retry(incoming, response) {
            Ok(transmit) => _ = socket.try_send(&transmit, response),
            Err(retried_before) => self.refuse(retried_before.into_incoming(), socket),
        }
    }
}
