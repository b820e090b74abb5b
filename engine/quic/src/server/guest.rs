//! A game connection that the gate has let in, and goes on watching.

use super::allowance::{Allowance, Rate};
use super::gate::Gate;
use super::refusals::{Denial, Refusal};
use crate::{Limits, wire};
use cinderkeep_engine::{Packet, RefusalCause, ServerEvent};
use quinn::{Connection, ConnectionStats, FrameStats, RecvStream, SendStream};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::time::{Interval, MissedTickBehavior};

const BYTES_PER_PACKET: usize = 1024;
/// Covers a link that holds back the longest outage's inputs and delivers them at once.
const BURST_SECONDS: u64 = 2;
/// QUIC's own frames never reach the game, but cost the server as much to read.
const FRAMES_PER_PACKET: u32 = 8;
const INSPECTION_INTERVAL: Duration = Duration::from_secs(1);
/// The greeting and the hello, which holds the password.
const OPENING_MESSAGES: u8 = 2;
const FLOOD: &str = "too many packets were sent";

/// One of the connections that the limits allow, until it is dropped.
pub(super) struct Place {
    gate: Gate,
    /// The one that the handshake proved. A later one may be forged.
    address: SocketAddr,
}

impl Place {
    pub fn take(gate: &Gate, address: SocketAddr) -> Result<Self, Denial> {
        gate.ledger().enter(address.ip(), Instant::now())?;
        Ok(Self { gate: gate.clone(), address })
    }

    /// The client's first message is due by `deadline`.
    pub fn open(
        self,
        connection: Connection,
        stream: (SendStream, RecvStream),
        deadline: Instant,
    ) -> (Sender, Receiver) {
        let (sender, receiver) = wire::open(connection.clone(), stream);
        let (gate, address) = (self.gate.clone(), self.address);
        let guest = Arc::new(Guest { gate, address, connection, was_refused: AtomicBool::new(false) });
        let mut inspections = tokio::time::interval(INSPECTION_INTERVAL);
        inspections.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let receiver = Receiver {
            wire: receiver,
            limits: guest.gate.limits(),
            guest: guest.clone(),
            inspections,
            messages: 0,
            packets: Allowance::default(),
            frames: Allowance::default(),
            frames_counted: 0,
            checked_ip: address.ip(),
            deadline,
            _place: self,
        };
        (Sender { wire: sender, guest }, receiver)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.gate.ledger().leave(self.address.ip(), Instant::now());
    }
}

struct Guest {
    gate: Gate,
    address: SocketAddr,
    connection: Connection,
    was_refused: AtomicBool,
}

impl Guest {
    /// Only the first counts, since the room reports a close by the gate as a refusal of its own.
    fn record(&self, denial: &Denial) {
        if !self.was_refused.swap(true, Relaxed) {
            self.gate.record(self.address, denial);
        }
    }
}

pub(crate) struct Sender {
    wire: wire::Sender,
    guest: Arc<Guest>,
}

impl Sender {
    /// Never waits. A failure ends the connection, which the [`Receiver`] reports.
    pub fn send(&self, packet: Packet) {
        self.wire.send(packet);
    }

    /// The address that the client proved when it connected.
    pub fn address(&self) -> SocketAddr {
        self.guest.address
    }

    pub fn stats(&self) -> ConnectionStats {
        self.guest.connection.stats()
    }

    /// Turns away a client for whom there is no room.
    pub fn refuse(&self, reason: &str) {
        self.dismiss(Refusal::NotJoined.because(reason));
    }

    /// Takes every event of this connection. It counts and logs refusals, and limits downloads.
    pub fn note(&self, event: &ServerEvent) {
        let (gate, ip) = (&self.guest.gate, self.guest.address.ip());
        match event {
            ServerEvent::Refused { reason, cause: RefusalCause::WrongPassword, .. } => {
                gate.ledger().note_wrong_password(ip, Instant::now());
                self.guest.record(&Refusal::WrongPassword.because(reason));
            }
            ServerEvent::Refused { reason, .. } => self.guest.record(&Refusal::NotJoined.because(reason)),
            ServerEvent::Downloading { bytes, .. } => {
                let allowed = gate.ledger().download(ip, Instant::now(), *bytes);
                allowed.unwrap_or_else(|denial| self.dismiss(denial));
            }
            _ => {}
        }
    }

    fn dismiss(&self, denial: Denial) {
        self.guest.record(&denial);
        self.wire.send(Packet::Close(denial.reason));
    }
}

/// Dropping it ends the connection and frees its place.
pub(crate) struct Receiver {
    wire: wire::Receiver,
    guest: Arc<Guest>,
    limits: Limits,
    inspections: Interval,
    messages: u8,
    packets: Allowance,
    frames: Allowance,
    frames_counted: u64,
    checked_ip: IpAddr,
    /// For the next packet.
    deadline: Instant,
    _place: Place,
}

impl Receiver {
    /// The next packet, of which a close is the last. Cancelling it loses nothing.
    pub async fn receive(&mut self) -> Packet {
        loop {
            let verdict = tokio::select! {
                packet = self.wire.receive() => self.judge(&packet).map(|()| Some(packet)),
                _ = self.inspections.tick() => self.inspect().map(|()| None),
            };
            match verdict {
                Ok(Some(packet)) => return packet,
                Ok(None) => {}
                Err(denial) => {
                    self.guest.record(&denial);
                    return self.close(&denial.reason);
                }
            }
        }
    }

    /// Ends the connection, and gives the packet that says so to this end.
    pub fn close(&self, reason: &str) -> Packet {
        self.wire.close(reason)
    }

    fn judge(&mut self, packet: &Packet) -> Result<(), Denial> {
        let (Packet::Datagram(bytes) | Packet::Message(bytes)) = packet else { return Ok(()) };
        let (now, rate) = (Instant::now(), Rate::new(self.limits.packets_per_second, 1, BURST_SECONDS));
        let count = bytes.len().div_ceil(BYTES_PER_PACKET).max(1) as u32;
        self.packets.spend(now, rate, count).map_err(|_| Refusal::Flood.because(FLOOD))?;
        if matches!(packet, Packet::Message(_)) && self.messages < OPENING_MESSAGES {
            self.messages += 1;
            // Connections that were opened before a lock-out get no guesses either.
            self.guest.gate.ledger().may_give_password(self.guest.address.ip(), now)?;
        }
        if self.messages > 0 {
            self.deadline = now + Duration::from_secs(self.limits.idle_seconds.into());
        }
        Ok(())
    }

    fn inspect(&mut self) -> Result<(), Denial> {
        let (now, connection) = (Instant::now(), &self.guest.connection);
        if now >= self.deadline {
            return Err(match (self.messages, self.limits.idle_seconds) {
                (0, _) => Refusal::Handshake.because("no hello came in time"),
                (_, seconds) => Refusal::Idle.because(format!("the game sent nothing for {seconds} s")),
            });
        }
        let ip = connection.remote_address().ip().to_canonical();
        if std::mem::replace(&mut self.checked_ip, ip) != ip {
            self.guest.gate.check_ban(ip)?;
        }
        let frames = count_frames(&connection.stats().frame_rx);
        let new = frames - std::mem::replace(&mut self.frames_counted, frames);
        let rate =
            Rate::new(self.limits.packets_per_second.saturating_mul(FRAMES_PER_PACKET), 1, BURST_SECONDS);
        let spent = self.frames.spend(now, rate, u32::try_from(new).unwrap_or(u32::MAX));
        spent.map_err(|_| Refusal::Flood.because(FLOOD))
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.close("the server ended the connection");
    }
}

/// Frames are authenticated. UDP packets are not, so counting those would let a bystander get a player dropped.
fn count_frames(it: &FrameStats) -> u64 {
    let data = it.datagram + it.stream + it.crypto + it.reset_stream + it.stop_sending;
    let acks = it.acks + it.ping + it.immediate_ack + it.ack_frequency;
    let credit = it.max_data + it.max_stream_data + it.max_streams_bidi + it.max_streams_uni;
    let blocked = it.data_blocked + it.stream_data_blocked + it.streams_blocked_bidi + it.streams_blocked_uni;
    let paths = it.path_challenge + it.path_response + it.new_connection_id + it.retire_connection_id;
    data + acks + credit + blocked + paths
}
