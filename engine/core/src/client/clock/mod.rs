//! Clock synchronisation, which says where the prediction and interpolation timelines should be in server time.
//!
//! For each direction the client measures a packet's arrival time minus its send time, each on the clock at that end.
//! That is the clock offset plus the link's delay, which is all that it needs. The measurements do not depend on the
//! timelines, so steering those cannot oscillate. They use a packet's arrival time, not that of the frame that reads
//! it, so a slow computer does not look like a slow link.

pub mod queueing;
pub mod timeline;

use crate::config::match_info::MatchInfo;
use crate::primitives::prefetch::{prefetch, prefetch_queue};
use crate::wire::snapshot::{ECHO_BITS, Echo};
use crate::{Tick, TickRate};
use queueing::{QueueDetector, SendInterval};
use std::collections::VecDeque;
use std::time::Duration;

/// Covers timers that fire late and the measurements' rounding.
const SAFETY_SECONDS: f64 = 0.003;
/// The tolerated fractions of inputs that arrive late, and of frames that have no newer snapshot.
const LATE_INPUTS: f64 = 0.000_2;
const STARVED_FRAMES: f64 = 0.002;
/// Buffering longer than this would hurt more than the gaps that it hides.
const MAX_BUFFER_SECONDS: f64 = 0.25;
/// Datagrams whose sending time is kept for the server's echo.
const MAX_SEND_TIMES: usize = 1 << ECHO_BITS;

/// The last two seconds or so of one measurement, in seconds.
#[derive(Default)]
struct SampleWindow {
    samples: VecDeque<f64>,
    sorted: Vec<f64>,
    outliers: usize,
    quick: usize,
}

impl SampleWindow {
    const LENGTH: usize = 128;
    /// This many consecutive samples far from the median mean that the link or a clock changed, and restart the
    /// window.
    const STEP_SAMPLES: usize = 12;
    const STEP_SECONDS: f64 = 0.12;
    /// So do this many that are clearly faster, which would otherwise be slow to move the median.
    const RECOVERY_SAMPLES: usize = 20;
    const RECOVERY_SECONDS: f64 = 0.02;

    fn add(&mut self, sample: f64) {
        let far = self.median().is_some_and(|median| (sample - median).abs() > Self::STEP_SECONDS);
        self.outliers = if far { self.outliers + 1 } else { 0 };
        let quick = self.median().is_some_and(|median| sample < median - Self::RECOVERY_SECONDS);
        self.quick = if quick { self.quick + 1 } else { 0 };
        self.samples.push_back(sample);
        self.sorted.insert(self.sorted.partition_point(|other| *other < sample), sample);
        let keep = match (self.outliers, self.quick) {
            (run @ Self::STEP_SAMPLES, _) | (_, run @ Self::RECOVERY_SAMPLES) => {
                (self.outliers, self.quick) = (0, 0);
                run
            }
            _ => Self::LENGTH,
        };
        for old in self.samples.drain(..self.samples.len().saturating_sub(keep)) {
            self.sorted.remove(self.sorted.partition_point(|other| *other < old));
        }
    }

    fn quantile(&self, fraction: f64) -> Option<f64> {
        self.sorted.get((self.sorted.len() as f64 * fraction) as usize).copied()
    }

    fn median(&self) -> Option<f64> {
        self.quantile(0.5)
    }

    /// The 95th percentile minus the median.
    fn jitter(&self) -> f64 {
        self.quantile(0.95).zip(self.median()).map_or(0.0, |(slow, median)| slow - median)
    }
}

/// How many packets to wait for beyond the first, so that the chance of losing them all is only `tolerated`.
pub(super) fn spare_packets(loss: f32, tolerated: f64) -> f64 {
    (libm::log(tolerated) / libm::log(f64::from(loss).clamp(tolerated, 0.5)) - 1.0).max(0.0)
}

#[derive(Default)]
pub(super) struct ClockSync {
    rate: TickRate,
    snapshot_interval: f64,
    /// The server's time at arrival, less the client's at sending.
    up: SampleWindow,
    /// The client's time at arrival, less the server's at sending.
    down: SampleWindow,
    /// How long an input that is due waits for the next frame.
    frame_wait: SampleWindow,
    /// The time between snapshots, which grows when the budget is short.
    spacing: SampleWindow,
    up_queue: QueueDetector,
    pub down_queue: QueueDetector,
    pub interval: SendInterval,
    /// In seconds, added to both buffers.
    pub extra_margin: f64,
    up_loss: f32,
    next_sequence: u16,
    /// The send times of the datagrams before `next_sequence`.
    send_times: VecDeque<Duration>,
}

impl ClockSync {
    pub fn new(info: MatchInfo) -> Self {
        Self { rate: info.tick_rate, snapshot_interval: info.snapshot_interval(), ..Self::default() }
    }

    pub fn prefetch(&self) {
        for window in [&self.up, &self.down, &self.frame_wait, &self.spacing] {
            prefetch_queue(&window.samples, 1);
            prefetch(&window.sorted[..]);
        }
        prefetch_queue(&self.send_times, 4);
    }

    /// Returns the sequence number for a datagram sent at `now`.
    pub fn note_sent(&mut self, now: Duration) -> u16 {
        if self.send_times.len() == MAX_SEND_TIMES {
            self.send_times.pop_front();
        }
        self.send_times.push_back(now);
        let after = self.next_sequence.wrapping_add(1);
        std::mem::replace(&mut self.next_sequence, after)
    }

    pub fn last_sent(&self) -> Option<Duration> {
        self.send_times.back().copied()
    }

    /// `spacing` is the ticks since the previous snapshot, if no datagram was lost in between.
    pub fn note_arrival(&mut self, tick: Tick, spacing: Option<u32>, at: f64) {
        let delay = at - self.rate.seconds(tick.0);
        self.down.add(delay);
        self.down_queue.add(delay, at);
        if let Some(ticks) = spacing {
            self.spacing.add(self.rate.seconds(ticks));
        }
    }

    /// Takes the echo in the server's datagram of `tick`.
    pub fn note_echo(&mut self, tick: Tick, echo: Echo) {
        let later =
            usize::from(self.next_sequence.wrapping_sub(1).wrapping_sub(echo.sequence)) % MAX_SEND_TIMES;
        let index = self.send_times.len().checked_sub(later + 1);
        let Some(sent_at) = index.and_then(|index| Some(self.send_times.get(index)?.as_secs_f64())) else {
            return;
        };
        let delay = self.rate.seconds(tick.0) - echo.held - sent_at;
        self.up.add(delay);
        self.up_queue.add(delay, sent_at);
        self.interval.adapt(self.up_queue.queueing(), self.round_trip(), sent_at);
        self.up_loss = echo.loss;
    }

    pub fn note_frame(&mut self, elapsed: f64) {
        self.frame_wait.add(elapsed.min(MAX_BUFFER_SECONDS));
    }

    /// The server's time when what is sent at `now` arrives.
    pub fn arrival(&self, now: f64) -> Option<f64> {
        Some(now + self.up.median()?)
    }

    /// The server's time when what arrives at `now` was sent.
    pub fn departure(&self, now: f64) -> Option<f64> {
        Some(now - self.down.median()?)
    }

    /// The server time for which input must be made at `now`, so that it arrives before its tick.
    pub fn input_target(&self, now: f64) -> Option<f64> {
        let rate = self.rate;
        let between_sends = rate.seconds(self.interval.ticks);
        let wait = self.frame_wait.quantile(0.95).unwrap_or(0.0) + rate.seconds(self.interval.ticks - 1);
        let spare = spare_packets(self.up_loss, LATE_INPUTS)
            * self.frame_wait.median().unwrap_or(0.0).max(between_sends);
        let buffer = (self.up.jitter() + wait + spare).min(MAX_BUFFER_SECONDS) + SAFETY_SECONDS;
        Some(self.arrival(now)? + buffer + self.extra_margin)
    }

    /// The server time that can be drawn at `now`, with the next snapshot already received.
    pub fn view_target(&self, now: f64, down_loss: f32) -> Option<f64> {
        let spacing = self.spacing.quantile(0.9).unwrap_or(0.0).min(MAX_BUFFER_SECONDS);
        let interval = self.snapshot_interval.max(spacing);
        let spare = spare_packets(down_loss, STARVED_FRAMES) * interval;
        let delay = interval + (self.down.jitter() + spare).min(MAX_BUFFER_SECONDS) + SAFETY_SECONDS;
        Some(self.departure(now)? - delay - self.extra_margin)
    }

    pub fn round_trip(&self) -> f64 {
        self.up.median().zip(self.down.median()).map_or(0.0, |(up, down)| up + down)
    }

    pub fn jitter(&self) -> f64 {
        self.down.jitter()
    }
}
