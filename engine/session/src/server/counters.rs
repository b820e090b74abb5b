//! Figures for metrics.

use std::time::Duration;

const TICK_BOUNDS_S: [f64; 10] =
    [0.000_05, 0.000_1, 0.000_25, 0.000_5, 0.001, 0.002, 0.004, 0.008, 0.016, 0.05];
const TRIP_BOUNDS_S: [f64; 9] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5];

/// Totals over all rooms since the server started, at most half a second old.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counters {
    /// Ticks that were run.
    pub ticks: u64,
    /// A tick is late if it finishes after the next one should start.
    pub late_ticks: u64,
    /// Ticks in which an overloaded room was leaving out snapshots or their far objects.
    pub shed_ticks: u64,
    /// The time to simulate a tick and send its packets.
    pub tick_time: Histogram,
    /// Every client's round trip, sampled twice a second.
    pub round_trip: Histogram,
    /// Bytes to the clients in rooms, with the transport's headers.
    pub bytes_sent: u64,
    /// Bytes from them.
    pub bytes_received: u64,
    /// The transport's packets to them.
    pub packets_sent: u64,
    /// Those that it declared lost.
    pub packets_lost: u64,
    /// Rooms that were opened, the named ones included.
    pub rooms_opened: u64,
    /// Rooms that a panic ended.
    pub room_failures: u64,
    /// Not a total: how long the router or a room is overdue now, whichever is worst.
    pub longest_stall: Duration,
    /// Not a total: each room that is open now.
    pub rooms: Vec<RoomCounters>,
}

/// One room's figures since it opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoomCounters {
    /// The room's name.
    pub name: String,
    /// Ticks that were run.
    pub ticks: u64,
    /// Those that finished after the next should have started.
    pub late_ticks: u64,
    /// Whether many of its recent ticks were late, or shed snapshots.
    pub is_overloaded: bool,
}

impl Default for Counters {
    fn default() -> Self {
        Self {
            ticks: 0,
            late_ticks: 0,
            shed_ticks: 0,
            tick_time: Histogram::new(&TICK_BOUNDS_S),
            round_trip: Histogram::new(&TRIP_BOUNDS_S),
            bytes_sent: 0,
            bytes_received: 0,
            packets_sent: 0,
            packets_lost: 0,
            rooms_opened: 0,
            room_failures: 0,
            longest_stall: Duration::ZERO,
            rooms: Vec::new(),
        }
    }
}

impl Counters {
    pub(super) fn add(&mut self, other: &Self) {
        self.ticks += other.ticks;
        self.late_ticks += other.late_ticks;
        self.shed_ticks += other.shed_ticks;
        self.tick_time.add(&other.tick_time);
        self.round_trip.add(&other.round_trip);
        self.bytes_sent += other.bytes_sent;
        self.bytes_received += other.bytes_received;
        self.packets_sent += other.packets_sent;
        self.packets_lost += other.packets_lost;
        self.rooms_opened += other.rooms_opened;
        self.room_failures += other.room_failures;
    }
}

/// How often a time fell in each range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Histogram {
    /// Each range's upper bound in seconds, and how many fell in it alone. The last bound is infinite.
    pub buckets: Vec<(f64, u64)>,
    /// Of all the times, in seconds.
    pub sum: f64,
    /// How many times there are.
    pub count: u64,
}

impl Histogram {
    fn new(bounds: &[f64]) -> Self {
        let buckets = bounds.iter().chain([&f64::INFINITY]).map(|bound| (*bound, 0)).collect();
        Self { buckets, sum: 0.0, count: 0 }
    }

    pub(super) fn observe(&mut self, time: Duration) {
        let seconds = time.as_secs_f64();
        let at = self.buckets.partition_point(|(bound, _)| *bound < seconds);
        self.buckets[at].1 += 1;
        self.sum += seconds;
        self.count += 1;
    }

    fn add(&mut self, other: &Self) {
        self.buckets.iter_mut().zip(&other.buckets).for_each(|(own, other)| own.1 += other.1);
        self.sum += other.sum;
        self.count += other.count;
    }
}
