//! A client's connection, with the limits that apply to it alone.

use crate::access::PersonPermit;
use crate::{ConnectionPermit, Limits, Refusal, RefusalKind, Transport, TransportKind, TransportStats};
use cinderkeep_engine::Packet;
use cinderkeep_engine::host::{RefusalCause, ServerEvent};
use cinderkeep_engine::internal::{AddressGroup, RateLimit, TokenBucket, prefetch};
use core::net::SocketAddr;
use std::time::Duration;

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// A longer datagram or message counts as several packets.
const BYTES_PER_PACKET: usize = 1024;
/// The transport's own frames never reach the game, but cost the server as much to read.
const FRAMES_PER_PACKET: u32 = 8;
/// Covers a link that holds back inputs through an outage and delivers them at once.
const BURST_SECONDS: u64 = 2;
const FLOOD: &str = "too many packets were sent";

/// Dropping it closes the connection.
pub(super) struct ClientConnection {
    transport: Box<dyn Transport + Send>,
    permit: ConnectionPermit,
    limits: Limits,
    /// The last address that the client has validated.
    address: SocketAddr,
    /// Packets that the next [`Self::receive`] gives first. They have been counted.
    pub unread: Vec<(Duration, Packet)>,
    packet_limit: RateLimit,
    packet_budget: TokenBucket,
    frame_budget: TokenBucket,
    frames_counted: u64,
    heard_at: Duration,
    next_check_at: Duration,
    is_closed: bool,
    was_refused: bool,
}

impl ClientConnection {
    pub fn new(transport: Box<dyn Transport + Send>, permit: ConnectionPermit, now: Duration) -> Self {
        let limits = permit.access.limits();
        Self {
            transport,
            packet_limit: RateLimit::per(limits.packets_per_second, 1, BURST_SECONDS),
            limits,
            address: permit.address,
            permit,
            unread: Vec::new(),
            packet_budget: TokenBucket::default(),
            frame_budget: TokenBucket::default(),
            frames_counted: 0,
            heard_at: now,
            next_check_at: now + CHECK_INTERVAL,
            is_closed: false,
            was_refused: false,
        }
    }

    /// The address follows a client that moves within about two seconds.
    pub fn peer(&self) -> (SocketAddr, TransportKind) {
        (self.address, self.transport.kind())
    }

    /// Of the address that the client is charged to.
    pub fn address_group(&self) -> AddressGroup {
        self.permit.access.addresses().group_of(self.permit.charged_to)
    }

    /// See [`for_each_prefetched`](cinderkeep_engine::internal::for_each_prefetched).
    pub fn prefetch(&self, depth: usize, is_for_sending: bool) {
        match depth {
            0 => prefetch(self),
            1 => prefetch(&*self.transport),
            _ => self.transport.prefetch(is_for_sending),
        }
    }

    pub fn stats(&self) -> TransportStats {
        self.transport.stats()
    }

    pub fn send(&mut self, packet: Packet) {
        if !self.is_closed {
            self.is_closed = packet.is_last();
            self.transport.send(packet);
        }
    }

    pub fn flush(&mut self) {
        self.transport.flush();
    }

    /// Appends what has arrived. A client that breaks a limit is refused, and the close is appended.
    pub fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) {
        arrivals.append(&mut self.unread);
        if self.is_closed {
            return;
        }
        let first_new = arrivals.len();
        let dropped = self.transport.receive(now, arrivals);
        // They arrived after the last packet that was counted, and before these.
        self.packet_budget.charge(dropped, self.packet_limit, self.heard_at);
        let verdict = match arrivals[first_new..].iter().position(|(at, it)| !self.count_packet(*at, it)) {
            Some(first_over_limit) => {
                arrivals.truncate(first_new + first_over_limit);
                Err(RefusalKind::Flood.because(FLOOD))
            }
            None if now >= self.next_check_at && !self.is_closed => self.check_each_second(now),
            None => Ok(()),
        };
        if let Err(refusal) = verdict {
            self.refuse(&refusal, now);
            arrivals.append(&mut self.unread);
        }
    }

    /// Returns whether the packet is within the limit.
    fn count_packet(&mut self, arrived_at: Duration, packet: &Packet) -> bool {
        if packet.is_last() {
            self.is_closed = true;
            return true;
        }
        self.heard_at = self.heard_at.max(arrived_at);
        let cost = packet.size().div_ceil(BYTES_PER_PACKET).max(1);
        self.packet_budget.take(cost, self.packet_limit, self.heard_at).is_ok()
    }

    fn check_each_second(&mut self, now: Duration) -> Result<(), Refusal> {
        self.next_check_at = now + CHECK_INTERVAL;
        let seconds = self.limits.idle_seconds;
        if now.saturating_sub(self.heard_at).as_secs() >= seconds.into() {
            return Err(RefusalKind::Idle.because(format!("the game sent nothing for {seconds} s")));
        }
        if let Some(peer) = self.transport.peer_address() {
            if peer.is_validated {
                self.address = peer.address;
            }
            // The address that the client connected from was checked then.
            if peer.address.ip() != self.permit.address.ip() {
                self.permit.access.check_ban(peer.address.ip())?;
            }
        }
        let frames = self.transport.stats().frames_received;
        let new_frames = frames - std::mem::replace(&mut self.frames_counted, frames);
        let per_second = self.limits.packets_per_second.saturating_mul(FRAMES_PER_PACKET);
        let taken =
            self.frame_budget.take(new_frames as usize, RateLimit::per(per_second, 1, BURST_SECONDS), now);
        taken.map_err(|_| RefusalKind::Flood.because(FLOOD))
    }

    /// Checks the address's limits for someone who is not reconnecting.
    pub fn admit_person(&self, needs_password: bool, now: Duration) -> Result<PersonPermit, Refusal> {
        if needs_password {
            self.permit.access.addresses().check_password_lockout(self.permit.charged_to, now)?;
        }
        self.permit.admit_person(now)
    }

    /// Counts the engine's refusals and downloads toward the address's limits.
    pub fn count_event(&mut self, event: &ServerEvent, now: Duration) {
        let (access, ip) = (&self.permit.access, self.permit.charged_to);
        match event {
            ServerEvent::Refused { reason, cause, .. } => {
                let kind = match cause {
                    RefusalCause::WrongPassword => {
                        access.addresses().count_wrong_password(ip, now);
                        RefusalKind::WrongPassword
                    }
                    RefusalCause::GaveUp => RefusalKind::Unfinished,
                    _ => RefusalKind::NotJoined,
                };
                self.record(&kind.because(reason), now);
            }
            ServerEvent::Downloading { bytes, .. } => {
                let verdict = access.addresses().count_download(ip, *bytes, now);
                verdict.unwrap_or_else(|refusal| self.refuse(&refusal, now));
            }
            _ => {}
        }
    }

    /// Records the refusal and tells the client. The next [`Self::receive`] gives the close to the engine.
    pub fn refuse(&mut self, refusal: &Refusal, now: Duration) {
        self.record(refusal, now);
        self.close(&refusal.reason);
        self.unread.push((now, Packet::Close(refusal.reason.clone())));
    }

    pub fn close(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.transport.abort(reason);
        }
    }

    /// Only the first counts, since the engine reports a close by [`Self::refuse`] as a refusal of its own.
    fn record(&mut self, refusal: &Refusal, now: Duration) {
        if !std::mem::replace(&mut self.was_refused, true) {
            self.permit.access.record(self.permit.address, refusal, now);
        }
    }
}

impl Drop for ClientConnection {
    fn drop(&mut self) {
        self.close("the server ended the connection");
    }
}
