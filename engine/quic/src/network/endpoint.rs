//! Every connection of one socket: routes packets to them, runs their timers and sends for them.

use super::connection_state::ConnectionState;
use super::interceptor::{Intercepted, address_for_quic};
use super::read_pacing::{ReadPacing, TIMER_RESOLUTION};
use super::socket::{RecvBatch, Socket};
use crate::{clock, wire};
use cinderkeep_directory::FourTuple;
use quinn_proto::{ConnectionError, DatagramEvent, Endpoint, Incoming};
use slotmap::{DefaultKey as Key, SlotMap};
use std::collections::VecDeque;
use std::{io, time::Instant};

/// When the background task must run.
#[derive(Clone, Copy, Default)]
pub(super) struct WakePlan {
    pub at_each_packet: bool,
    pub at: Option<Instant>,
}

pub(super) struct ServerEndpoint {
    quic: Endpoint,
    pub socket: Socket,
    /// False for a directory, which has no ticks and must pass each packet on at once.
    pub has_ticks: bool,
    read_pacing: ReadPacing,
    /// One stays until it has drained and its last handle has been dropped.
    pub connections: SlotMap<Key, Box<ConnectionState>>,
    /// The connections that have not drained, by quinn's handle.
    keys: Vec<Option<Key>>,
    /// How many are [tick-driven](ConnectionState::is_tick_driven).
    tick_driven: usize,
    /// The connections that may have something to send.
    send_queue: VecDeque<Key>,
    /// No connection's timer is due before this.
    next_timer: Option<Instant>,
    pub incoming: VecDeque<Incoming>,
    pub is_closed: bool,
}

impl ServerEndpoint {
    pub fn new(quic: Endpoint, socket: Socket) -> Self {
        let (connections, keys, tick_driven, send_queue, next_timer, incoming, is_closed) =
            Default::default();
        let read_pacing = ReadPacing::new(Instant::now());
        Self {
            quic,
            socket,
            has_ticks: true,
            read_pacing,
            connections,
            keys,
            tick_driven,
            send_queue,
            next_timer,
            incoming,
            is_closed,
        }
    }

    pub fn open_connections(&self) -> usize {
        self.quic.open_connections()
    }

    pub fn readiness(&self) -> io::Result<tokio::net::UdpSocket> {
        self.socket.readiness()
    }

    /// While every connection gets snapshots, the socket is read once a tick instead of on each packet.
    pub fn wake_plan(&self) -> WakePlan {
        let are_all_tick_driven =
            self.has_ticks && self.tick_driven > 0 && self.tick_driven == self.open_connections();
        let next_read =
            self.read_pacing.next_read().filter(|_| are_all_tick_driven && self.socket.has_timestamps);
        let next_send = self.socket.is_blocked().then(|| Instant::now() + TIMER_RESOLUTION);
        let at = [next_read, self.next_timer, next_send].into_iter().flatten().min();
        WakePlan { at_each_packet: next_read.is_none(), at }
    }

    pub fn is_flooded(&self) -> bool {
        self.read_pacing.next_read().is_none()
    }

    /// Reads until the socket is empty or `most` packets have been read, runs the timers that are due, and
    /// sends what cannot wait for a snapshot. Returns whether more packets may be waiting.
    pub fn read(&mut self, batch: &mut RecvBatch, most: u32) -> io::Result<bool> {
        let (mut has_more, mut packets) = (true, 0);
        while has_more && packets < most {
            self.socket.receive(batch)?;
            for (arrived, meta, bytes) in batch.packets() {
                self.handle_packet(arrived, meta, bytes);
                packets += 1;
            }
            has_more = batch.is_full();
        }
        let now = Instant::now();
        self.read_pacing.note_read(now, packets);
        if self.next_timer.take_if(|timer| *timer <= now).is_some() {
            for (key, state) in &mut self.connections {
                match state.timer {
                    Some(timer) if timer > now => self.next_timer = earlier(self.next_timer, timer),
                    Some(_) if !std::mem::replace(&mut state.is_queued, true) => {
                        self.send_queue.push_back(key)
                    }
                    _ => {}
                }
            }
        }
        self.flush();
        Ok(has_more)
    }

    fn handle_packet(&mut self, arrived: Instant, meta: &quinn_udp::RecvMeta, bytes: &[u8]) {
        // A datagram that waits keeps its whole packet in memory, so packets over the advertised size are dropped.
        if bytes.len() as u64 > self.quic.config().get_max_udp_payload_size() {
            return;
        }
        let intercepted = self.socket.interceptor.as_ref().map(|interceptor| {
            let from = FourTuple { remote: wire::canonical(meta.addr), local_ip: meta.dst_ip };
            interceptor.receive(from, bytes, clock::time_of(arrived))
        });
        let (remote, local_ip, packet) = match intercepted {
            Some(Intercepted::Nothing) => return,
            Some(Intercepted::Relayed(client, packet)) => (address_for_quic(client), None, packet),
            Some(Intercepted::Everything) | None => (meta.addr, meta.dst_ip, bytes),
        };
        match self.quic.handle(arrived, remote, local_ip, None, packet.into(), &mut self.socket.outgoing) {
            Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                let Some(&Some(key)) = self.keys.get(handle.0) else { return };
                let state = &mut self.connections[key];
                state.handle_packet(arrived, packet);
                if !state.is_tick_driven() || state.ended.is_some() {
                    self.enqueue(key);
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) if self.is_closed => self.refuse(incoming),
            Some(DatagramEvent::NewConnection(incoming)) => self.incoming.push_back(incoming),
            Some(DatagramEvent::Response(transmit)) => self.socket.send(transmit),
            None => {}
        }
    }

    pub fn enqueue(&mut self, key: Key) {
        if !std::mem::replace(&mut self.connections[key].is_queued, true) {
            self.send_queue.push_back(key);
        }
    }

    pub fn can_send_for(&self, key: Key) -> bool {
        self.connections[key].is_queued && !self.socket.is_blocked()
    }

    /// Sends for the queued connections. Those that find the socket full stay queued.
    pub fn flush(&mut self) {
        self.socket.try_to_unblock();
        while !self.socket.is_blocked()
            && let Some(key) = self.send_queue.pop_front()
        {
            self.drive_connection(key);
        }
    }

    fn drive_connection(&mut self, key: Key) {
        let state = &mut self.connections[key];
        state.is_queued = false;
        let mut has_more = false;
        if let Some(handle) = state.handle {
            self.tick_driven -= usize::from(state.is_tick_driven());
            state.drive(Instant::now(), &mut self.socket);
            self.tick_driven += usize::from(state.is_tick_driven());
            has_more = self.socket.is_blocked();
            while let Some(event) = state.quic.poll_endpoint_events() {
                if event.is_drained() {
                    (self.keys[handle.0], state.handle, state.timer) = (None, None, None);
                }
                if let Some(reply) = self.quic.handle_event(handle, event) {
                    state.quic.handle_event(reply);
                    has_more = true;
                }
            }
        }
        if let Some(timer) = state.timer {
            self.next_timer = earlier(self.next_timer, timer);
        }
        if state.handle.is_none() && state.is_abandoned {
            self.connections.remove(key);
        } else if has_more {
            self.enqueue(key);
        }
    }

    pub fn accept(&mut self, incoming: Incoming) -> Result<Key, ConnectionError> {
        let accepted = self.quic.accept(incoming, Instant::now(), &mut self.socket.outgoing, None);
        let (handle, quic) = accepted.map_err(|error| {
            error.response.into_iter().for_each(|transmit| self.socket.send(transmit));
            error.cause
        })?;
        let key = self.connections.insert(Box::new(ConnectionState::new(handle, quic)));
        self.keys.resize(self.keys.len().max(handle.0 + 1), None);
        self.keys[handle.0] = Some(key);
        self.enqueue(key);
        self.flush();
        Ok(key)
    }

    pub fn refuse(&mut self, incoming: Incoming) {
        let transmit = self.quic.refuse(incoming, &mut self.socket.outgoing);
        self.socket.send(transmit);
    }

    pub fn retry(&mut self, incoming: Incoming) {
        match self.quic.retry(incoming, &mut self.socket.outgoing) {
            Ok(transmit) => self.socket.send(transmit),
            Err(retried_before) => self.refuse(retried_before.into_incoming()),
        }
    }

    /// Closes every connection, and refuses later ones.
    pub fn close(&mut self, reason: &str) {
        self.is_closed = true;
        while let Some(incoming) = self.incoming.pop_front() {
            self.refuse(incoming);
        }
        for key in self.connections.keys().collect::<Vec<_>>() {
            self.connections[key].close(wire::FINAL_CLOSE, reason);
            self.enqueue(key);
        }
        self.flush();
    }
}

fn earlier(first: Option<Instant>, second: Instant) -> Option<Instant> {
    Some(first.map_or(second, |first| first.min(second)))
}
