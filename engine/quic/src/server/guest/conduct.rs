//! How much a client sends, and whether it has been refused.

use crate::Limits;
use crate::internal::Gate;
use crate::server::allowance::{Allowance, Rate};
use crate::server::refusals::{Denial, Refusal};
use parking_lot::Mutex;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

const BYTES_PER_PACKET: usize = 1024;
/// Covers a link that holds back the longest outage's inputs and delivers them at once.
pub(super) const BURST_SECONDS: u64 = 2;
pub(super) const FLOOD: &str = "too many packets were sent";

pub(super) struct Conduct {
    pub gate: Gate,
    /// The one that it connected from, to which its use is charged.
    pub address: SocketAddr,
    /// The last one that it has proved.
    pub current_address: Mutex<SocketAddr>,
    pub limits: Limits,
    was_refused: AtomicBool,
    intake: Mutex<Intake>,
}

struct Intake {
    packets: Allowance,
    heard_at: Instant,
}

impl Conduct {
    pub fn new(gate: Gate, address: SocketAddr) -> Self {
        let intake = Mutex::new(Intake { packets: Allowance::default(), heard_at: Instant::now() });
        let (current_address, was_refused) = (Mutex::new(address), AtomicBool::new(false));
        Self { limits: gate.limits(), gate, address, current_address, was_refused, intake }
    }

    /// Counts a datagram or a message.
    pub fn judge(&self, arrived: Instant, bytes: &[u8]) -> Result<(), Denial> {
        let (mut intake, rate) =
            (self.intake.lock(), Rate::new(self.limits.packets_per_second, 1, BURST_SECONDS));
        let count = bytes.len().div_ceil(BYTES_PER_PACKET).max(1) as u32;
        intake.heard_at = intake.heard_at.max(arrived);
        let now = intake.heard_at;
        intake.packets.spend(now, rate, count).map_err(|_| Refusal::Flood.because(FLOOD))
    }

    pub fn heard_at(&self) -> Instant {
        self.intake.lock().heard_at
    }

    /// Only the first counts, since the room reports a close by the gate as a refusal of its own.
    pub fn record(&self, denial: &Denial) {
        if !self.was_refused.swap(true, Relaxed) {
            self.gate.record(self.address, denial);
        }
    }
}
