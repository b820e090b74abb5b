//! One QUIC connection and its one stream.
//!
//! A connection *rides* while the game keeps sending it datagrams. QUIC's own frames then go in those
//! packets and in no others, and its timers are looked at only when one leaves.

use super::socket::Socket;
use crate::wire::{self, STREAM_ENDED, settings::LINGER};
use bytes::Bytes;
use quinn_proto::{ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Event, StreamEvent, StreamId};
use quinn_proto::{SendDatagramError, VarInt, WriteError};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::task::Waker;
use std::time::{Duration, Instant};

/// How long a datagram's ride lasts: a little over the gap at ten snapshots a second.
pub(super) const RIDE: Duration = Duration::from_millis(110);
/// quinn adds an acknowledgement of 6 to 8 bytes to the first packet that leaves after one has arrived, which is
/// every snapshot, and has no setting against that. So it is told that a rider's packets arrive this much
/// later than they do, and acknowledges several at once. Its round trips are longer by as much.
pub(super) const ACK_HOLD: Duration = Duration::from_millis(60);
/// Beyond these the oldest go, since each of a client's datagrams repeats what the last ones said.
const MAX_UNREAD_DATAGRAMS: usize = 128;

/// Sees each datagram as it arrives, and may give a reason to close. It must hold no connection.
pub(super) type Screen = Box<dyn FnMut(Instant, &[u8]) -> Result<(), String> + Send>;

pub(super) struct Slot {
    pub quic: quinn_proto::Connection,
    /// QUIC gives it to another connection once this one has drained.
    pub handle: Option<ConnectionHandle>,
    pub is_abandoned: bool,
    pub is_established: bool,
    pub ended: Option<ConnectionError>,
    /// The first reason that this end gave.
    pub closed_for: Option<String>,
    /// Of the one task that waits for anything but a datagram.
    pub waker: Option<Waker>,
    pub stream: Option<StreamId>,
    /// What the stream has had no room for, and since when the first of it has waited.
    pub unwritten: VecDeque<Bytes>,
    pub unwritten_since: Instant,
    pub finishes: bool,
    has_written: bool,
    /// The connection has ended for the game, but QUIC is told only once the stream is acknowledged, or then.
    lingers_until: Option<Instant>,
    pub screen: Option<Screen>,
    pub datagrams: VecDeque<(Instant, Bytes)>,
    /// The room in QUIC's buffer for datagrams when it holds none.
    empty_space: usize,
    has_new_datagram: bool,
    rides_until: Option<Instant>,
    /// Under which the hub lists it as a rider.
    pub listed_as: Option<SocketAddr>,
    pub is_queued: bool,
    pub due: Option<Instant>,
}

impl Slot {
    pub fn new(handle: ConnectionHandle, mut quic: quinn_proto::Connection) -> Self {
        Self {
            empty_space: quic.datagrams().send_buffer_space(),
            quic,
            handle: Some(handle),
            is_abandoned: false,
            is_established: false,
            ended: None,
            closed_for: None,
            waker: None,
            stream: None,
            unwritten: VecDeque::new(),
            unwritten_since: Instant::now(),
            finishes: false,
            has_written: false,
            lingers_until: None,
            screen: None,
            datagrams: VecDeque::new(),
            has_new_datagram: false,
            rides_until: None,
            listed_as: None,
            is_queued: false,
            due: None,
        }
    }

    pub fn is_riding(&self) -> bool {
        self.rides_until.is_some()
    }

    /// Returns whether a task was woken.
    pub fn receive(&mut self, arrived: Instant, packet: ConnectionEvent) -> bool {
        self.quic.handle_event(packet);
        while let Some(datagram) = self.quic.datagrams().recv() {
            if let Some(Err(reason)) = self.screen.as_mut().map(|screen| screen(arrived, &datagram)) {
                self.close(wire::FOR_GOOD, &reason);
                break;
            }
            if self.datagrams.len() == MAX_UNREAD_DATAGRAMS {
                self.datagrams.pop_front();
            }
            self.datagrams.push_back((arrived, datagram));
        }
        self.take_events()
    }

    pub fn send_datagram(&mut self, datagram: Bytes) -> Result<(), SendDatagramError> {
        if self.ended.is_none() {
            self.quic.datagrams().send(datagram, true)?;
            self.has_new_datagram = true;
        }
        Ok(())
    }

    pub fn write_later(&mut self, chunks: impl IntoIterator<Item = Bytes>) {
        if self.unwritten.is_empty() {
            self.unwritten_since = Instant::now();
        }
        self.unwritten.extend(chunks);
        self.has_written = true;
    }

    /// Gives the stream as much as it has room for.
    pub fn write(&mut self) {
        let is_open = self.ended.is_none() || self.lingers_until.is_some();
        let Some(stream) = self.stream.filter(|_| is_open) else { return };
        while let Some(chunk) = self.unwritten.front_mut() {
            if chunk.is_empty() {
                self.unwritten.pop_front();
                self.unwritten_since = Instant::now();
                continue;
            }
            // This takes from the chunk what it writes.
            match self.quic.send_stream(stream).write_chunks(std::slice::from_mut(chunk)) {
                Ok(_) => {}
                Err(WriteError::Blocked) => return,
                Err(_) => return self.close(wire::FOR_GOOD, STREAM_ENDED),
            }
        }
        if std::mem::take(&mut self.finishes) && self.quic.send_stream(stream).finish().is_err() {
            self.close(wire::FOR_GOOD, STREAM_ENDED);
        }
    }

    pub fn close(&mut self, code: VarInt, reason: &str) {
        if self.end(reason) {
            self.tell_quic(code);
        }
    }

    /// Closes for good, but lets the messages that have been written arrive first.
    pub fn close_after_messages(&mut self, reason: &str) {
        if !self.has_written {
            self.close(wire::FOR_GOOD, reason);
        } else if self.end(reason) {
            (self.finishes, self.lingers_until) = (true, Some(Instant::now() + LINGER));
        }
    }

    /// Returns whether the connection was still open.
    fn end(&mut self, reason: &str) -> bool {
        self.closed_for.get_or_insert_with(|| reason.into());
        let was_open = self.ended.is_none();
        if was_open {
            self.ended = Some(ConnectionError::LocallyClosed);
            self.wake();
        }
        was_open
    }

    fn tell_quic(&mut self, code: VarInt) {
        let reason = wire::shortened(self.closed_for.as_deref().unwrap_or_default());
        self.quic.close(Instant::now(), code, Bytes::copy_from_slice(reason.as_bytes()));
        self.lingers_until = None;
    }

    /// Runs the timers, sends what there is, and sets when that is next due.
    pub fn serve(&mut self, now: Instant, socket: &mut Socket) {
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        if self.lingers_until.is_some_and(|until| until <= now) {
            self.tell_quic(wire::FOR_GOOD);
        }
        self.write();
        while !socket.is_blocked()
            && let Some(transmit) = self.quic.poll_transmit(now, socket.max_segments(), &mut socket.outgoing)
        {
            socket.send(transmit);
        }
        self.take_events();

        let renewed = std::mem::take(&mut self.has_new_datagram).then_some(now + RIDE);
        self.rides_until = renewed.or(self.rides_until).filter(|until| now < *until && self.ended.is_none());
        let has_sent_all =
            self.unwritten.is_empty() && self.quic.datagrams().send_buffer_space() == self.empty_space;
        self.due = match self.rides_until {
            Some(until) if has_sent_all => Some(until),
            until => [until, self.lingers_until, self.quic.poll_timeout()].into_iter().flatten().min(),
        };
    }

    fn take_events(&mut self) -> bool {
        let mut has_news = false;
        while let Some(event) = self.quic.poll() {
            match event {
                Event::DatagramReceived | Event::DatagramsUnblocked => continue,
                Event::Connected => self.is_established = true,
                Event::ConnectionLost { reason } => _ = self.ended.get_or_insert(reason),
                Event::Stream(StreamEvent::Finished { .. }) if self.lingers_until.is_some() => {
                    self.tell_quic(wire::FOR_GOOD);
                }
                Event::Stream(_) => self.stream = self.stream.or_else(|| self.quic.streams().accept(Dir::Bi)),
                Event::HandshakeDataReady => {}
            }
            has_news = true;
        }
        has_news && self.wake()
    }

    fn wake(&mut self) -> bool {
        self.waker.take().map(Waker::wake).is_some()
    }
}
