//! A client's messages and its end, and the limits that are checked once a second.

use super::Place;
use super::conduct::{BURST_SECONDS, Conduct, FLOOD};
use super::path_watch::PathWatch;
use crate::server::Connection;
use crate::server::allowance::{Allowance, Rate};
use crate::server::refusals::{Denial, Refusal};
use crate::wire::framing::{Deframer, READ_BYTES};
use crate::wire::{NOT_READING, STREAM_ENDED, settings::LINGER, sleep_until};
use cinderkeep_engine::Packet;
use quinn::FrameStats;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// QUIC's own frames never reach the game, but cost the server as much to read.
const FRAMES_PER_PACKET: u32 = 8;

/// Dropping it ends the connection and frees its place.
pub(crate) struct Receiver {
    connection: Connection,
    deframer: Deframer,
    guest: Arc<Conduct>,
    next_inspection: Instant,
    frames: Allowance,
    frames_counted: u64,
    path: PathWatch,
    hello_deadline: Instant,
    /// A client ends its stream to have its last messages acknowledged, and then closes by this time.
    close_deadline: Option<Instant>,
    _place: Place,
}

impl Receiver {
    pub(super) fn new(
        connection: Connection,
        guest: Arc<Conduct>,
        place: Place,
        hello_deadline: Instant,
    ) -> Self {
        let (deframer, frames, frames_counted, path, close_deadline) = Default::default();
        let next_inspection = next_whole_second();
        Self {
            connection,
            deframer,
            guest,
            next_inspection,
            frames,
            frames_counted,
            path,
            hello_deadline,
            close_deadline,
            _place: place,
        }
    }

    /// The next message, or the close that is the last. Cancelling it loses nothing.
    pub async fn receive(&mut self) -> Packet {
        loop {
            match self.step().await {
                Ok(Some(packet)) => return packet,
                Ok(None) => {}
                Err(denial) => {
                    self.guest.record(&denial);
                    return self.close(&denial.reason);
                }
            }
        }
    }

    pub fn hello_deadline(&self) -> Instant {
        self.hello_deadline
    }

    async fn step(&mut self) -> Result<Option<Packet>, Denial> {
        match self.deframer.pop() {
            Ok(Some(message)) => {
                return self.guest.judge(Instant::now(), &message).map(|()| Some(Packet::Message(message)));
            }
            Ok(None) => {}
            Err(too_long) => return Ok(Some(self.close(&too_long.to_string()))),
        }
        tokio::select! {
            chunk = self.connection.read(READ_BYTES), if self.close_deadline.is_none() => match chunk {
                Ok(Some(chunk)) => self.deframer.push(&chunk),
                Ok(None) if !self.connection.has_ended() => self.close_deadline = Some(Instant::now() + LINGER),
                _ => return Ok(Some(self.connection.last_packet())),
            },
            () = self.connection.closed(), if self.close_deadline.is_some() => {
                return Ok(Some(self.connection.last_packet()));
            }
            () = sleep_until(self.close_deadline) => return Ok(Some(self.close(STREAM_ENDED))),
            () = tokio::time::sleep_until(self.next_inspection.into()) => {
                self.next_inspection = next_whole_second();
                if self.connection.is_deaf() {
                    return Ok(Some(self.close(NOT_READING)));
                }
                self.inspect()?;
            }
        }
        Ok(None)
    }

    /// Ends the connection, and gives the packet that says so to this end.
    fn close(&self, reason: &str) -> Packet {
        self.connection.close(reason);
        self.connection.last_packet()
    }

    fn inspect(&mut self) -> Result<(), Denial> {
        let (now, connection) = (Instant::now(), &self.connection);
        let seconds = self.guest.limits.idle_seconds;
        if now.saturating_duration_since(self.guest.heard_at()).as_secs() >= seconds.into() {
            return Err(Refusal::Idle.because(format!("the game sent nothing for {seconds} s")));
        }
        let (remote, stats) = (connection.remote_address(), connection.stats());
        let ip = remote.ip().to_canonical();
        if self.path.is_proved(remote, &stats) {
            *self.guest.current_address.lock() = SocketAddr::new(ip, remote.port());
        }
        // Bans were checked for the address that the client joined from.
        if ip != self.guest.address.ip() {
            self.guest.gate.check_ban(ip)?;
        }
        let frames = count_frames(&stats.frame_rx);
        let new = frames - std::mem::replace(&mut self.frames_counted, frames);
        let rate = Rate::new(
            self.guest.limits.packets_per_second.saturating_mul(FRAMES_PER_PACKET),
            1,
            BURST_SECONDS,
        );
        let spent = self.frames.spend(now, rate, u32::try_from(new).unwrap_or(u32::MAX));
        spent.map_err(|_| Refusal::Flood.because(FLOOD))
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.close("the server ended the connection");
    }
}

/// The same for every client, so that one waking inspects them all.
fn next_whole_second() -> Instant {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    *ORIGIN + Duration::from_secs(ORIGIN.elapsed().as_secs() + 1)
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
