//! The stream of turns to one client.
//!
//! Each turn goes in a few datagrams running, so that a loss costs no round trip. What is still
//! missing a round trip after that is sent again.

use super::TurnLog;
use crate::server::round_trip::RoundTrip;
use crate::wire::segment::{MAX_SEGMENT_BYTES, Receipt, Segment};
use crate::{Tick, TickRate};
use bytes::Bytes;

/// The most bytes of news, and of repairs, at a time.
const BURST_BYTES: u64 = 8 * MAX_SEGMENT_BYTES as u64;

pub(in crate::server) struct Relay {
    /// The client has all that it needs before this offset.
    pub received: u64,
    /// The newest beat that the client had heard by then.
    heard: Tick,
    /// The beat since which it has been sent turns without a pause.
    resumed_at: Tick,
    copies: u32,
    pace: u32,
    sequence: u16,
    /// The beats of the last datagram and the last repair.
    sent_at: Tick,
    repaired_at: Tick,
    /// The repairs since the client last said what it lacks. Each doubles the wait for the next.
    unanswered: u32,
    pub(in crate::server) round_trip: RoundTrip,
    /// Whether the match waits for this player's inputs. It does not until they have caught up.
    pub is_in_step: bool,
    /// The beats in which an input was due and none came.
    pub idle_beats: u32,
    /// The beat from which the client may be sent a whole state again.
    pub next_state_at: Tick,
    pub wants_state: bool,
    /// A tick whose hash the client did not arrive at.
    pub disputed: Option<Tick>,
}

impl Relay {
    pub fn new(log: &TurnLog, beat: Tick, rate: TickRate) -> Self {
        Self {
            received: log.end(),
            heard: beat,
            resumed_at: beat,
            copies: 2,
            pace: 1,
            sequence: 0,
            sent_at: beat,
            repaired_at: beat,
            unanswered: 0,
            round_trip: RoundTrip::new(rate),
            is_in_step: false,
            idle_beats: 0,
            next_state_at: beat,
            wants_state: true,
            disputed: None,
        }
    }

    /// Starts from a whole state after a time in which nothing was sent, which is no round trip.
    pub fn resume(&mut self, beat: Tick) {
        (self.heard, self.resumed_at, self.sent_at, self.next_state_at) = (beat, beat, beat, beat);
        (self.wants_state, self.disputed) = (true, None);
    }

    /// A client that is loading a state does not know yet where in the stream it stands.
    pub fn acknowledge(&mut self, receipt: Receipt, beat: Tick, is_loading: bool) {
        self.heard = beat.nearest_with(receipt.beat).max(self.resumed_at);
        self.round_trip.note(beat.since(self.heard));
        (self.copies, self.pace) = (receipt.copies, receipt.pace);
        if !is_loading {
            (self.received, self.unanswered) = (receipt.offset, 0);
        }
    }

    pub fn is_due(&self, beat: Tick) -> bool {
        beat >= self.sent_at + self.pace
    }

    /// Sends at least one datagram, since the client steers by them. `segment` lacks only its stretch.
    pub fn write(&mut self, log: &TurnLog, mut segment: Segment<'_>, mut send: impl FnMut(Bytes)) {
        let (beat, received) = (segment.header.tick, log.clamp(self.received));
        let repeated = log.end_before(beat.since(self.sent_at) + (self.copies - 1) * self.pace);
        let news = received.max(repeated).max(log.end().saturating_sub(BURST_BYTES));
        let patience = self.round_trip.ticks as u32 + self.copies * self.pace;
        let wait = (patience / 2 + 1).saturating_mul(2u32.saturating_pow(self.unanswered));
        // What was sent after the client's newest datagram is not lost, however long it waits in a queue.
        let is_lost = received < log.end_before(beat.since(self.heard) + self.copies * self.pace);
        let is_overdue = is_lost && beat.since(self.repaired_at) >= wait;
        if is_overdue {
            (self.repaired_at, self.unanswered) = (beat, self.unanswered + 1);
        }
        let repairs = received..if is_overdue { news.min(received + BURST_BYTES) } else { received };

        (self.sent_at, self.sequence) = (beat, self.sequence.wrapping_add(1));
        segment.header.sequence = self.sequence;
        let stretches = [news..log.end().max(news + 1), repairs];
        for offset in stretches.into_iter().flat_map(|stretch| stretch.step_by(MAX_SEGMENT_BYTES)) {
            let bytes = &log.copy(offset, MAX_SEGMENT_BYTES);
            send(Segment { offset, bytes, awaited: segment.awaited.clone(), ..segment }.to_bytes().into());
        }
    }
}
