//! A client's transport with no thread or task, which works only when it is called. A load test needs a thousand of
//! them on one core.

use super::connection_state::ConnectionState;
use super::receiving::RecvBatch;
use super::socket::Socket;
use super::udp::Udp;
use crate::clock;
use crate::trust::PinVerifier;
use crate::wire::{self, FINAL_CLOSE, Purpose, settings};
use cinderkeep_engine::Packet;
use cinderkeep_session::framing::{self, Deframer};
use cinderkeep_session::{ClientTransport, Transport, TransportKind, TransportStats};
use quinn_proto::{DatagramEvent, Dir, Endpoint};
use std::cell::RefCell;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};
use std::{fmt, io};

thread_local! {
    static BATCH: RefCell<RecvBatch> = RefCell::new(RecvBatch::new());
}

/// It accepts any certificate, and never reconnects.
pub struct PolledTransport {
    endpoint: Endpoint,
    socket: Socket,
    state: ConnectionState,
    deframer: Deframer,
    read_through: Instant,
    has_reported_end: bool,
}

impl PolledTransport {
    /// The clock of its arrival times.
    pub fn now() -> Duration {
        clock::now()
    }

    /// # Errors
    /// If it gets no socket.
    pub fn connect(server: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Udp::new(UdpSocket::bind((wire::client_bind_ip(server.ip()), 0))?)?);
        let mut endpoint = Endpoint::new(Arc::new(settings::client_endpoint()), None, false, None);
        let config = PinVerifier::new(None).quic_config(Purpose::Play).map_err(io::Error::other)?;
        let (handle, quic) = endpoint
            .connect(Instant::now(), config, server, settings::SERVER_NAME)
            .map_err(io::Error::other)?;
        Ok(Self {
            endpoint,
            socket,
            state: ConnectionState::new(handle, quic),
            deframer: Deframer::default(),
            read_through: Instant::now(),
            has_reported_end: false,
        })
    }

    fn read_socket(&mut self, batch: &mut RecvBatch) {
        while batch.receive(&self.socket.udp, &mut self.read_through).is_ok() {
            for (arrived, meta, bytes) in batch.packets() {
                if let Some(DatagramEvent::ConnectionEvent(_, event)) =
                    self.endpoint.handle(arrived, meta.addr, None, None, bytes.into(), &mut Vec::new())
                {
                    self.state.handle_packet(arrived, event);
                }
            }
            if !batch.is_full() {
                break;
            }
        }
    }
}

impl Transport for PolledTransport {
    fn kind(&self) -> TransportKind {
        TransportKind::Quic
    }

    fn send(&mut self, packet: Packet) {
        match packet {
            Packet::Datagram(bytes) => _ = self.state.send_datagram(bytes),
            Packet::Message(bytes) => self.state.write_later(framing::frame(bytes)),
            Packet::Close(reason) | Packet::Lost(reason) => self.state.close(FINAL_CLOSE, &reason),
        }
    }

    fn flush(&mut self) {
        let Self { endpoint, socket, state, .. } = self;
        if state.is_established && state.stream.is_none() {
            state.stream = state.quic.streams().open(Dir::Bi);
        }
        state.drive(Instant::now(), socket);
        while let Some((handle, event)) = state.handle.zip(state.quic.poll_endpoint_events()) {
            endpoint.handle_event(handle, event).into_iter().for_each(|reply| state.quic.handle_event(reply));
        }
    }

    fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        self.state.prefetch_quic();
        BATCH.with_borrow_mut(|batch| self.read_socket(batch));
        while let Poll::Ready(Some(chunk)) = self.state.read(framing::READ_BYTES) {
            self.deframer.push(&chunk);
            while let Some(message) = self.deframer.pop().transpose() {
                match message {
                    Ok(message) => arrivals.push((now, Packet::Message(message))),
                    Err(too_long) => {
                        self.state.close(FINAL_CLOSE, &too_long.to_string());
                        break;
                    }
                }
            }
        }
        let datagrams = self.state.datagrams.drain(..);
        arrivals.extend(datagrams.map(|(arrived, bytes)| (clock::time_of(arrived), Packet::Datagram(bytes))));
        if let Some(error) = &self.state.ended
            && !std::mem::replace(&mut self.has_reported_end, true)
        {
            arrivals.push((
                now,
                Packet::Close(self.state.close_reason.clone().unwrap_or_else(|| wire::describe(error))),
            ));
        }
        0
    }

    fn stats(&self) -> TransportStats {
        wire::transport_stats(&self.state.quic.stats())
    }
}

impl ClientTransport for PolledTransport {
    fn reconnect(&self) -> Option<Self> {
        None
    }

    fn server_identity(&self) -> Vec<u8> {
        Vec::new()
    }
}

impl fmt::Debug for PolledTransport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PolledTransport").finish_non_exhaustive()
    }
}
