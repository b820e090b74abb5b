//! The stream of turns to one client.
//!
//! Each turn is repeated in a few consecutive datagrams, so that a loss costs no round trip. What is still
//! missing a round trip after that is retransmitted. All times are tick counts.

use super::log::TurnLog;
use crate::Tick;
use crate::server::round_trip::RoundTrip;
use crate::wire::segment::{MAX_SEGMENT_BYTES, TurnAck, TurnSegment};
use bytes::Bytes;

/// The most new bytes that are sent at a time, and the most retransmitted ones.
const BURST_BYTES: u64 = 8 * MAX_SEGMENT_BYTES as u64;

pub(super) struct TurnStream {
    /// The client has all that it needs before this offset in the log.
    acked_offset: u64,
    /// When the newest datagram that the client has acknowledged was sent.
    acked_at: Tick,
    /// When the stream began, or went on after a download.
    resumed_at: Tick,
    /// How many datagrams carry each turn, and the ticks between datagrams. The client chooses both.
    copies: u32,
    interval: u32,
    sequence: u16,
    sent_at: Tick,
    retransmitted_at: Tick,
    /// The retransmissions since the client's last acknowledgement. Each doubles the wait for the next.
    backoff: u32,
    /// When the client may be sent a full state again.
    next_state_at: Tick,
    pub wants_state: bool,
    /// A tick at which the client's hash differed.
    pub disputed: Option<Tick>,
}

impl TurnStream {
    pub fn new(log: &TurnLog, now: Tick) -> Self {
        Self {
            acked_offset: log.end(),
            acked_at: now,
            resumed_at: now,
            copies: 2,
            interval: 1,
            sequence: 0,
            sent_at: now,
            retransmitted_at: now,
            backoff: 0,
            next_state_at: now,
            wants_state: true,
            disputed: None,
        }
    }

    /// Starts again from a full state. The time in which nothing was sent must not count as a round trip.
    pub fn resume(&mut self, now: Tick) {
        (self.acked_at, self.resumed_at, self.sent_at, self.next_state_at) = (now, now, now, now);
        (self.wants_state, self.disputed) = (true, None);
    }

    /// Returns a sample of the round trip. A client that is loading a state does not know its offset yet.
    pub fn acknowledge(&mut self, ack: TurnAck, now: Tick, is_loading: bool) -> u32 {
        self.acked_at = now.nearest_with(ack.tick_count).max(self.resumed_at);
        (self.copies, self.interval) = (ack.copies, ack.interval);
        if !is_loading {
            (self.acked_offset, self.backoff) = (ack.offset, 0);
        }
        now.since(self.acked_at)
    }

    pub fn is_state_due(&self, now: Tick) -> bool {
        self.wants_state && now >= self.next_state_at
    }

    /// The state replaces every turn so far.
    pub fn note_state_sent(&mut self, log: &TurnLog, next_state_at: Tick) {
        (self.wants_state, self.next_state_at, self.acked_offset) = (false, next_state_at, log.end());
    }

    pub fn is_due(&self, now: Tick) -> bool {
        now >= self.sent_at + self.interval
    }

    /// Fills `segment` with turns. It sends at least one datagram, since the client syncs its clock by them.
    pub fn write(
        &mut self,
        log: &TurnLog,
        mut segment: TurnSegment<'_>,
        rtt: RoundTrip,
        mut send: impl FnMut(Bytes),
    ) {
        let (now, acked) = (segment.header.tick, log.clamp(self.acked_offset));
        let repeated = log.end_before(now.since(self.sent_at) + (self.copies - 1) * self.interval);
        let new = acked.max(repeated).max(log.end().saturating_sub(BURST_BYTES));
        let timeout = rtt.ticks as u32 + self.copies * self.interval;
        let wait = (timeout / 2 + 1).saturating_mul(2u32.saturating_pow(self.backoff));
        // What was sent after the newest acknowledged datagram is not lost, however long it waits in a queue.
        let is_lost = acked < log.end_before(now.since(self.acked_at) + self.copies * self.interval);
        let is_overdue = is_lost && now.since(self.retransmitted_at) >= wait;
        if is_overdue {
            (self.retransmitted_at, self.backoff) = (now, self.backoff + 1);
        }
        let retransmitted = acked..if is_overdue { new.min(acked + BURST_BYTES) } else { acked };

        (self.sent_at, self.sequence) = (now, self.sequence.wrapping_add(1));
        segment.header.sequence = self.sequence;
        let ranges = [new..log.end().max(new + 1), retransmitted];
        for offset in ranges.into_iter().flat_map(|range| range.step_by(MAX_SEGMENT_BYTES)) {
            let bytes = &log.copy(offset, MAX_SEGMENT_BYTES);
            send(
                TurnSegment { offset, bytes, awaited: segment.awaited.clone(), ..segment }.to_bytes().into(),
            );
        }
    }
}
