//! What a client sends, held to the limits.

use super::{Guest, Place};
use crate::server::allowance::{Allowance, Rate};
use crate::server::refusals::{Denial, Refusal};
use crate::{Limits, wire};
use cinderkeep_engine::Packet;
use quinn::FrameStats;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::{Interval, MissedTickBehavior};

const BYTES_PER_PACKET: usize = 1024;
/// Covers a link that holds back the longest outage's inputs and delivers them at once.
const BURST_SECONDS: u64 = 2;
/// QUIC's own frames never reach the game, but cost the server as much to read.
const FRAMES_PER_PACKET: u32 = 8;
const INSPECTION_INTERVAL: Duration = Duration::from_secs(1);
const FLOOD: &str = "too many packets were sent";

/// Dropping it ends the connection and frees its place.
pub(crate) struct Receiver {
    wire: wire::Receiver,
    guest: Arc<Guest>,
    limits: Limits,
    inspections: Interval,
    packets: Allowance,
    frames: Allowance,
    frames_counted: u64,
    hello_deadline: Instant,
    heard_at: Instant,
    _place: Place,
}

impl Receiver {
    pub(super) fn new(
        wire: wire::Receiver,
        guest: Arc<Guest>,
        place: Place,
        hello_deadline: Instant,
    ) -> Self {
        let mut inspections = tokio::time::interval(INSPECTION_INTERVAL);
        inspections.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (packets, frames, frames_counted) = Default::default();
        let (limits, heard_at) = (guest.gate.limits(), Instant::now());
        Self {
            wire,
            guest,
            limits,
            inspections,
            packets,
            frames,
            frames_counted,
            hello_deadline,
            heard_at,
            _place: place,
        }
    }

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

    pub fn hello_deadline(&self) -> Instant {
        self.hello_deadline
    }

    fn judge(&mut self, packet: &Packet) -> Result<(), Denial> {
        let (Packet::Datagram(bytes) | Packet::Message(bytes)) = packet else { return Ok(()) };
        let (now, rate) = (Instant::now(), Rate::new(self.limits.packets_per_second, 1, BURST_SECONDS));
        let count = bytes.len().div_ceil(BYTES_PER_PACKET).max(1) as u32;
        self.packets.spend(now, rate, count).map_err(|_| Refusal::Flood.because(FLOOD))?;
        self.heard_at = now;
        Ok(())
    }

    fn inspect(&mut self) -> Result<(), Denial> {
        let (now, connection) = (Instant::now(), &self.guest.connection);
        let seconds = self.limits.idle_seconds;
        if now.saturating_duration_since(self.heard_at).as_secs() >= seconds.into() {
            return Err(Refusal::Idle.because(format!("the game sent nothing for {seconds} s")));
        }
        let ip = connection.remote_address().ip().to_canonical();
        // Whoever bans knows only the address that a client joined from.
        if ip != self.guest.address.ip() {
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
