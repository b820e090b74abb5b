//! One QUIC connection and the stream that carries its messages.

use super::read_pacing::{TICK_DRIVEN_FOR, TIMER_RESOLUTION};
use super::{socket::Socket, webtransport};
use crate::wire::{self, FINAL_CLOSE, MAY_RECONNECT, SESSION_ENDED, STREAM_ENDED, settings::LINGER};
use bytes::Bytes;
use cinderkeep_engine::internal::prefetch;
use cinderkeep_session::{MAX_UNREAD_DATAGRAMS, close_message, framing};
use quinn_proto::{ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Event, StreamEvent, StreamId};
use quinn_proto::{ReadError, SendDatagramError, Transmit, VarInt, WriteError};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

thread_local! {
    /// Where QUIC writes the next packets.
    static OUTGOING: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct ConnectionState {
    pub(super) quic: Box<quinn_proto::Connection>,
    /// `None` once it has drained, since quinn then gives the handle to another connection.
    pub(super) handle: Option<ConnectionHandle>,
    pub(super) is_established: bool,
    pub ended: Option<ConnectionError>,
    /// The first reason that this end gave.
    pub close_reason: Option<String>,
    /// The connection has ended for the game, but QUIC is closed only once the stream is acknowledged, or at this time.
    lingers_until: Option<Instant>,
    pub(super) waker: Option<Waker>,

    /// `Some` once a WebTransport session has begun.
    pub(super) connect_stream: Option<StreamId>,
    pub(super) stream: Option<StreamId>,
    pub(super) may_have_stream_data: bool,
    /// What the stream has had no room for, and since when the first of it has waited.
    pub unwritten: VecDeque<Bytes>,
    unwritten_since: Instant,
    pub(super) finishes_stream: bool,
    has_written: bool,

    pub datagrams: VecDeque<(Instant, Bytes)>,
    pub dropped_datagrams: usize,
    /// The free space in quinn's send buffer for datagrams when it is empty.
    datagram_buffer_bytes: usize,
    has_new_datagram: bool,

    /// A close or flow-control credit, which must not wait for a snapshot.
    pub(super) has_urgent_frames: bool,
    tick_driven_until: Option<Instant>,
    /// Something has been queued since it was last driven.
    pub(super) has_unsent: bool,
    /// The packets that the socket's send buffer had no room for.
    blocked: Option<(Transmit, Vec<u8>)>,
    pub(super) timer: Option<Instant>,
}

impl ConnectionState {
    pub(super) fn new(handle: ConnectionHandle, mut quic: quinn_proto::Connection) -> Self {
        Self {
            datagram_buffer_bytes: quic.datagrams().send_buffer_space(),
            quic: Box::new(quic),
            handle: Some(handle),
            is_established: false,
            ended: None,
            close_reason: None,
            lingers_until: None,
            waker: None,
            connect_stream: None,
            stream: None,
            may_have_stream_data: false,
            unwritten: VecDeque::new(),
            unwritten_since: Instant::now(),
            finishes_stream: false,
            has_written: false,
            datagrams: VecDeque::new(),
            dropped_datagrams: 0,
            has_new_datagram: false,
            has_urgent_frames: false,
            tick_driven_until: None,
            has_unsent: false,
            blocked: None,
            timer: None,
        }
    }

    /// Whether the game keeps sending it datagrams. QUIC's own frames then travel only with those, and its
    /// timers are checked only when one is sent.
    pub(super) fn is_tick_driven(&self) -> bool {
        self.tick_driven_until.is_some()
    }

    pub(super) fn prefetch_quic(&self) {
        prefetch(&*self.quic);
    }

    pub fn is_webtransport(&self) -> bool {
        self.connect_stream.is_some()
    }

    pub(super) fn handle_packet(&mut self, arrived: Instant, packet: ConnectionEvent) {
        self.quic.handle_event(packet);
        while let Some(mut datagram) = self.quic.datagrams().recv() {
            if self.is_webtransport() {
                datagram = webtransport::strip_datagram_header(&datagram);
            }
            if self.datagrams.len() == MAX_UNREAD_DATAGRAMS {
                self.datagrams.pop_front();
                self.dropped_datagrams += 1;
            }
            self.datagrams.push_back((arrived, datagram));
        }
        self.handle_events();
    }

    /// Up to `most` of the stream's next bytes. The end of the stream is given once, as `Ready(None)`.
    pub fn read(&mut self, most: usize) -> Poll<Option<Bytes>> {
        let Some(stream) = self.stream.filter(|_| self.may_have_stream_data) else { return Poll::Pending };
        let mut stream = self.quic.recv_stream(stream);
        let read =
            stream.read(true).ok().map(|mut chunks| (chunks.next(most), chunks.finalize().should_transmit()));
        self.may_have_stream_data = matches!(read, Some((Ok(Some(_)), _)));
        let Some((chunk, grants_credit)) = read else { return Poll::Pending };
        self.has_urgent_frames |= grants_credit;
        if let Err(ReadError::Reset(_)) = chunk {
            // What was read before a reset must not pass for the whole.
            self.close_for_ended_stream();
        }
        chunk.map_or(Poll::Pending, |chunk| Poll::Ready(chunk.map(|it| it.bytes)))
    }

    pub fn send_datagram(&mut self, mut datagram: Bytes) -> Result<(), SendDatagramError> {
        if self.ended.is_none() {
            if self.is_webtransport() {
                datagram = webtransport::add_datagram_header(&datagram);
            }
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
            // This removes from the chunk what it writes.
            match self.quic.send_stream(stream).write_chunks(std::slice::from_mut(chunk)) {
                Ok(_) => {}
                Err(WriteError::Blocked) => return,
                Err(_) => return self.close_for_ended_stream(),
            }
        }
        if std::mem::take(&mut self.finishes_stream) && self.quic.send_stream(stream).finish().is_err() {
            self.close_for_ended_stream();
        }
    }

    pub fn is_write_blocked_for(&self, time: Duration) -> bool {
        !self.unwritten.is_empty() && self.unwritten_since.elapsed() >= time
    }

    pub fn close(&mut self, code: VarInt, reason: &str) {
        if !self.end(reason) {
            return;
        }
        if self.is_webtransport() && self.stream.is_some() {
            // A page's scripts are not told the reason of QUIC's close. The page closes once it has read this.
            self.write_later(framing::frame(close_message::encode(reason, code == MAY_RECONNECT)));
            (self.lingers_until, self.has_urgent_frames) = (Some(Instant::now() + LINGER), true);
        } else {
            self.close_quic(code);
        }
    }

    /// The peer can be sent nothing more, so this does not linger.
    pub fn close_for_ended_stream(&mut self) {
        let reason = if self.is_webtransport() { SESSION_ENDED } else { STREAM_ENDED };
        if self.end(reason) || self.lingers_until.is_some() {
            self.close_quic(FINAL_CLOSE);
        }
    }

    /// Closes for good, but lets the messages that have been written arrive first.
    pub fn close_after_messages(&mut self, reason: &str) {
        if !self.has_written || self.is_webtransport() {
            self.close(FINAL_CLOSE, reason);
        } else if self.end(reason) {
            (self.finishes_stream, self.lingers_until) = (true, Some(Instant::now() + LINGER));
        }
    }

    /// Returns whether the connection was still open.
    fn end(&mut self, reason: &str) -> bool {
        let was_open = self.ended.is_none();
        if was_open {
            (self.ended, self.close_reason) = (Some(ConnectionError::LocallyClosed), Some(reason.into()));
            self.wake();
        }
        was_open
    }

    fn close_quic(&mut self, code: VarInt) {
        let reason = wire::shortened(self.close_reason.as_deref().unwrap_or_default());
        self.quic.close(Instant::now(), code, Bytes::copy_from_slice(reason.as_bytes()));
        (self.lingers_until, self.has_urgent_frames) = (None, true);
    }

    /// Runs the timers, sends what there is to send, and sets the next timer.
    pub(super) fn drive(&mut self, now: Instant, socket: &Socket) {
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        if self.lingers_until.is_some_and(|until| until <= now) {
            self.close_quic(FINAL_CLOSE);
        }
        self.write();
        (self.has_urgent_frames, self.has_unsent) = (false, false);
        self.blocked.take_if(|(transmit, bytes)| socket.try_send(transmit, bytes));
        OUTGOING.with_borrow_mut(|bytes| {
            while self.blocked.is_none()
                && let Some(transmit) = self.quic.poll_transmit(now, socket.max_segments(), bytes)
            {
                if !socket.try_send(&transmit, bytes) {
                    self.blocked = Some((transmit, bytes.clone()));
                }
                bytes.clear();
            }
        });
        self.handle_events();

        let renewed = std::mem::take(&mut self.has_new_datagram).then_some(now + TICK_DRIVEN_FOR);
        self.tick_driven_until =
            renewed.or(self.tick_driven_until).filter(|until| now < *until && self.ended.is_none());
        let has_sent_all = self.unwritten.is_empty()
            && self.quic.datagrams().send_buffer_space() == self.datagram_buffer_bytes;
        self.timer = match self.tick_driven_until {
            _ if self.blocked.is_some() => Some(now + TIMER_RESOLUTION),
            Some(until) if has_sent_all => Some(until),
            until => [until, self.lingers_until, self.quic.poll_timeout()].into_iter().flatten().min(),
        };
    }

    fn handle_events(&mut self) {
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => self.is_established = true,
                Event::ConnectionLost { reason } => _ = self.ended.get_or_insert(reason),
                Event::Stream(StreamEvent::Finished { .. }) if self.lingers_until.is_some() => {
                    self.close_quic(FINAL_CLOSE)
                }
                Event::Stream(_) => {
                    self.accept_stream();
                    if self
                        .connect_stream
                        .is_some_and(|it| webtransport::has_session_ended(&mut self.quic, it))
                    {
                        self.close_for_ended_stream();
                    }
                }
                Event::HandshakeDataReady | Event::DatagramReceived | Event::DatagramsUnblocked => {}
            }
            self.wake();
        }
    }

    pub(super) fn accept_stream(&mut self) {
        self.stream = self.stream.or_else(|| self.quic.streams().accept(Dir::Bi));
        self.may_have_stream_data = self.stream.is_some();
    }

    fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}
