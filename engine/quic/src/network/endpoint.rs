//! Every connection of one socket, and what each of them is owed.

use super::slot::{ACK_HOLD, Slot};
use super::socket::{Batch, Socket};
use super::{TIMER_STEP, traffic::Traffic};
use crate::wire;
use quinn_proto::{ConnectionError, DatagramEvent, Endpoint, Incoming};
use slotmap::{DefaultKey as Key, SlotMap};
use std::collections::{HashSet, VecDeque};
use std::{io, net::SocketAddr, time::Instant};

/// When the network's task must run.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    pub at_each_packet: bool,
    pub at: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Reading {
    pub has_more: bool,
    pub has_woken_a_task: bool,
}

pub(super) struct Hub {
    endpoint: Endpoint,
    socket: Socket,
    traffic: Traffic,
    /// One stays until it has both drained and been abandoned.
    pub slots: SlotMap<Key, Box<Slot>>,
    /// The slots that have not drained, by QUIC's handle.
    keys: Vec<Option<Key>>,
    /// A packet's time of arrival is given to QUIC before that says whose it is.
    riders: HashSet<SocketAddr>,
    /// The slots that may have something to send.
    queue: VecDeque<Key>,
    /// No slot is due before this.
    next_due: Option<Instant>,
    pub incoming: VecDeque<Incoming>,
    pub is_closed: bool,
}

impl Hub {
    pub fn new(endpoint: Endpoint, socket: Socket) -> Self {
        let (slots, keys, riders, queue, next_due, incoming, is_closed) = Default::default();
        let traffic = Traffic::new(Instant::now());
        Self { endpoint, socket, traffic, slots, keys, riders, queue, next_due, incoming, is_closed }
    }

    pub fn open_connections(&self) -> usize {
        self.endpoint.open_connections()
    }

    pub fn watch(&self) -> io::Result<tokio::net::UdpSocket> {
        self.socket.watch()
    }

    /// While all connections ride, their rooms' ticks read the socket. The ride of one whose room stops runs out.
    pub fn plan(&self) -> Plan {
        let all_ride = !self.riders.is_empty() && self.riders.len() == self.open_connections();
        let next_read = self.traffic.next_read().filter(|_| all_ride && self.socket.has_stamps);
        let retry = self.socket.is_blocked().then(|| Instant::now() + TIMER_STEP);
        let at = [next_read, self.next_due, retry].into_iter().flatten().min();
        Plan { at_each_packet: next_read.is_none(), at }
    }

    pub fn is_flooded(&self) -> bool {
        self.traffic.next_read().is_none()
    }

    /// Reads until the socket is empty, or `most` packets have been, and answers what cannot wait for a ride.
    pub fn read(&mut self, batch: &mut Batch, most: u32) -> io::Result<Reading> {
        let (mut reading, mut packets) = (Reading { has_more: true, ..Reading::default() }, 0);
        while reading.has_more && packets < most {
            self.socket.receive(batch)?;
            for (arrived, meta, bytes) in batch.packets() {
                reading.has_woken_a_task |= self.take(arrived, meta, bytes);
                packets += 1;
            }
            reading.has_more = batch.is_full();
        }
        let now = Instant::now();
        self.traffic.note_read(now, packets);
        if self.next_due.take_if(|due| *due <= now).is_some() {
            for (key, slot) in &mut self.slots {
                match slot.due {
                    Some(due) if due > now => self.next_due = earlier(self.next_due, due),
                    Some(_) if !std::mem::replace(&mut slot.is_queued, true) => self.queue.push_back(key),
                    _ => {}
                }
            }
        }
        self.flush();
        Ok(reading)
    }

    /// Returns whether a task was woken.
    fn take(&mut self, arrived: Instant, meta: &quinn_udp::RecvMeta, bytes: &[u8]) -> bool {
        // A datagram that waits keeps its whole packet, so one past the advertised size could hoard memory.
        if bytes.len() as u64 > self.endpoint.config().get_max_udp_payload_size() {
            return false;
        }
        let told = if self.riders.contains(&meta.addr) { arrived + ACK_HOLD } else { arrived };
        match self.endpoint.handle(
            told,
            meta.addr,
            meta.dst_ip,
            None,
            bytes.into(),
            &mut self.socket.outgoing,
        ) {
            Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                let Some(&Some(key)) = self.keys.get(handle.0) else { return false };
                let slot = &mut self.slots[key];
                let has_woken = slot.receive(arrived, packet);
                if !slot.is_riding() || slot.ended.is_some() {
                    self.enqueue(key);
                }
                return has_woken;
            }
            Some(DatagramEvent::NewConnection(incoming)) if self.is_closed => self.refuse(incoming),
            Some(DatagramEvent::NewConnection(incoming)) => self.incoming.push_back(incoming),
            Some(DatagramEvent::Response(transmit)) => self.socket.send(transmit),
            None => {}
        }
        false
    }

    pub fn enqueue(&mut self, key: Key) {
        if !std::mem::replace(&mut self.slots[key].is_queued, true) {
            self.queue.push_back(key);
        }
    }

    /// Serves the queue. Those that find the socket full stay in it.
    pub fn flush(&mut self) {
        self.socket.try_to_unblock();
        while !self.socket.is_blocked()
            && let Some(key) = self.queue.pop_front()
        {
            self.serve(key);
        }
    }

    fn serve(&mut self, key: Key) {
        let slot = &mut self.slots[key];
        slot.is_queued = false;
        let mut has_more = false;
        if let Some(handle) = slot.handle {
            slot.serve(Instant::now(), &mut self.socket);
            has_more = self.socket.is_blocked();
            while let Some(event) = slot.quic.poll_endpoint_events() {
                if event.is_drained() {
                    (self.keys[handle.0], slot.handle, slot.due) = (None, None, None);
                }
                if let Some(reply) = self.endpoint.handle_event(handle, event) {
                    slot.quic.handle_event(reply);
                    has_more = true;
                }
            }
        }
        let address = slot.is_riding().then(|| slot.quic.remote_address());
        if address != slot.listed_as {
            std::mem::replace(&mut slot.listed_as, address).inspect(|old| _ = self.riders.remove(old));
            self.riders.extend(address);
        }
        if let Some(due) = slot.due {
            self.next_due = earlier(self.next_due, due);
        }
        if slot.handle.is_none() && slot.is_abandoned {
            self.slots.remove(key);
        } else if has_more {
            self.enqueue(key);
        }
    }

    pub fn accept(&mut self, incoming: Incoming) -> Result<Key, ConnectionError> {
        let accepted = self.endpoint.accept(incoming, Instant::now(), &mut self.socket.outgoing, None);
        let (handle, quic) = accepted.map_err(|error| {
            error.response.into_iter().for_each(|transmit| self.socket.send(transmit));
            error.cause
        })?;
        let key = self.slots.insert(Box::new(Slot::new(handle, quic)));
        self.keys.resize(self.keys.len().max(handle.0 + 1), None);
        self.keys[handle.0] = Some(key);
        self.enqueue(key);
        self.flush();
        Ok(key)
    }

    pub fn refuse(&mut self, incoming: Incoming) {
        let transmit = self.endpoint.refuse(incoming, &mut self.socket.outgoing);
        self.socket.send(transmit);
    }

    pub fn retry(&mut self, incoming: Incoming) {
        match self.endpoint.retry(incoming, &mut self.socket.outgoing) {
            Ok(transmit) => self.socket.send(transmit),
            Err(retried_before) => self.refuse(retried_before.into_incoming()),
        }
    }

    /// Ends every connection, and refuses later ones.
    pub fn close(&mut self, reason: &str) {
        self.is_closed = true;
        while let Some(incoming) = self.incoming.pop_front() {
            self.refuse(incoming);
        }
        for key in self.slots.keys().collect::<Vec<_>>() {
            self.slots[key].close(wire::FOR_GOOD, reason);
            self.enqueue(key);
        }
        self.flush();
    }
}

fn earlier(first: Option<Instant>, second: Instant) -> Option<Instant> {
    Some(first.map_or(second, |first| first.min(second)))
}
