//! How long the socket may go unread before its buffer is at risk.

use std::time::{Duration, Instant};

/// How long a connection stays tick-driven after a datagram: a little over the gap at ten snapshots a second.
pub(super) const TICK_DRIVEN_FOR: Duration = Duration::from_millis(110);
/// The shortest wait that tokio's timers can make.
pub(super) const TIMER_RESOLUTION: Duration = Duration::from_millis(1);
/// About a quarter of the small packets that Linux's default buffer holds.
const MIN_WAITING_PACKETS: u32 = 128;
/// As many as a tick can decrypt in a millisecond.
const MAX_WAITING_PACKETS: u32 = 320;
const BUFFER_BYTES_PER_WAITING_PACKET: usize = 2_048;

pub(super) struct ReadPacing {
    max_waiting: u32,
    counted: u32,
    counted_since: Instant,
    read_at: Instant,
    /// The time in which `max_waiting` packets came lately.
    pause: Duration,
}

impl ReadPacing {
    pub fn new(now: Instant, buffer_bytes: usize) -> Self {
        let max_waiting = ((buffer_bytes / BUFFER_BYTES_PER_WAITING_PACKET) as u32)
            .clamp(MIN_WAITING_PACKETS, MAX_WAITING_PACKETS);
        Self { max_waiting, counted: 0, counted_since: now, read_at: now, pause: TICK_DRIVEN_FOR }
    }

    pub fn note_read(&mut self, now: Instant, packets: u32) {
        (self.read_at, self.counted) = (now, self.counted + packets);
        let elapsed = now.saturating_duration_since(self.counted_since);
        if self.counted >= self.max_waiting || elapsed >= TICK_DRIVEN_FOR {
            self.pause = elapsed.min(TICK_DRIVEN_FOR) * self.max_waiting / self.counted.max(1);
            (self.counted, self.counted_since) = (0, now);
        }
    }

    /// `None` if packets come too fast for a timer.
    pub fn next_read(&self) -> Option<Instant> {
        (self.pause >= TIMER_RESOLUTION).then(|| self.read_at + self.pause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pause after a second of reads, `interval_ms` apart, that each find `packets`.
    fn pause_after(interval_ms: u32, packets: u32) -> Option<Duration> {
        let (mut now, interval) = (Instant::now(), Duration::from_millis(interval_ms.into()));
        let mut pacing = ReadPacing::new(now, 212_992);
        for _ in 0..1000 / interval_ms {
            now += interval;
            pacing.note_read(now, packets);
        }
        Some(pacing.next_read()? - now)
    }

    #[test]
    fn a_small_match_is_read_by_its_ticks_a_large_one_between_them_and_a_flood_at_once() {
        assert!(pause_after(20, 16).unwrap() > TICK_DRIVEN_FOR);
        assert_eq!(pause_after(16, 256), Some(Duration::from_millis(8)));
        assert_eq!(pause_after(1, 256), None);
    }
}
