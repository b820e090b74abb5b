//! Clock synchronisation: where prediction and interpolation stand in the server's time.
//!
//! The client measures, for each direction, the server's time minus its own at a packet's two ends.
//! That is the clocks' offset and the link's delay together, which is all that it needs. The
//! measurements don't depend on where the timelines stand, so steering them cannot oscillate.

use super::queueing::{QueueMeter, SendPace};
use crate::time::Moment;
use crate::{MatchInfo, Tick};
use std::collections::VecDeque;

/// How much faster or slower than real time a timeline may run.
const MAX_SLEW: f64 = 0.05;
/// Seconds to close most of a small gap to the target.
const SLEW_SECONDS: f64 = 0.25;
/// Past this many seconds a timeline jumps or waits, since slewing would take too long.
const JUMP_SECONDS: f64 = 0.1;
/// Covers timers that fire late and the measurements' rounding.
const SAFETY_SECONDS: f64 = 0.003;
/// The shares of inputs that may be late, and of frames that may find no newer snapshot.
const LATE_INPUTS: f64 = 0.000_2;
const STARVED_FRAMES: f64 = 0.002;
/// Buffering longer than this would hurt more than the gaps that it hides.
const MAX_BUFFER_SECONDS: f64 = 0.25;

/// The last two seconds or so of one measurement, in seconds.
#[derive(Default)]
struct Window {
    samples: VecDeque<f64>,
    sorted: Vec<f64>,
    outliers: usize,
}

impl Window {
    const LENGTH: usize = 128;
    /// This many samples running, all far from the median, mean that the link or a clock changed.
    const STEP_SAMPLES: usize = 12;
    const STEP_SECONDS: f64 = 0.12;

    fn add(&mut self, sample: f64) {
        let far = self.median().is_some_and(|median| (sample - median).abs() > Self::STEP_SECONDS);
        self.outliers = if far { self.outliers + 1 } else { 0 };
        self.samples.push_back(sample);
        self.sorted.insert(self.sorted.partition_point(|other| *other < sample), sample);
        let stepped = self.outliers == Self::STEP_SAMPLES;
        let keep = if stepped { std::mem::take(&mut self.outliers) } else { Self::LENGTH };
        for old in self.samples.drain(..self.samples.len().saturating_sub(keep)) {
            self.sorted.remove(self.sorted.partition_point(|other| *other < old));
        }
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        self.sorted.get((self.sorted.len() as f64 * share) as usize).copied()
    }

    fn median(&self) -> Option<f64> {
        self.quantile(0.5)
    }

    /// How much later than the median the slow samples are.
    fn jitter(&self) -> f64 {
        self.quantile(0.95).zip(self.median()).map_or(0.0, |(slow, median)| slow - median)
    }
}

/// The packets to wait for beyond the first, so that all are lost only a share `tolerated` of the time.
fn spare_packets(loss: f32, tolerated: f64) -> f64 {
    (libm::log(tolerated) / libm::log(f64::from(loss).clamp(tolerated, 0.5)) - 1.0).max(0.0)
}

/// A position in the server's time, in seconds, that follows a target and never goes back.
#[derive(Default)]
struct Follower(Option<f64>);

impl Follower {
    fn follow(&mut self, target: f64, elapsed: f64, limit: f64) {
        let next = self.0.map_or(target, |position| {
            let gap = target - (position + elapsed);
            if gap.abs() > JUMP_SECONDS {
                target.max(position)
            } else {
                let slew = (gap / SLEW_SECONDS.max(elapsed)).clamp(-MAX_SLEW, MAX_SLEW);
                position + elapsed * (1.0 + slew)
            }
        });
        self.0 = Some(next.min(limit).max(self.0.unwrap_or(0.0)));
    }
}

pub(super) struct Timeline {
    info: MatchInfo,
    /// The server's time at arrival, less the client's at sending.
    up: Window,
    /// The client's time at arrival, less the server's at sending.
    down: Window,
    /// How long an input that is due waits for the next frame.
    frame_wait: Window,
    /// The time between snapshots, which grows when the budget is short.
    spacing: Window,
    up_queue: QueueMeter,
    pub down_queue: QueueMeter,
    pub pace: SendPace,
    pub up_loss: f32,
    prediction: Follower,
    view: Follower,
}

impl Timeline {
    pub fn new(info: MatchInfo) -> Self {
        let (up, down, frame_wait, spacing, up_queue, down_queue, prediction, view) = Default::default();
        Self {
            info,
            up,
            down,
            frame_wait,
            spacing,
            up_queue,
            down_queue,
            pace: SendPace::new(),
            up_loss: 0.0,
            prediction,
            view,
        }
    }

    /// `spacing` is the ticks since the snapshot before, if that is known to be the one before.
    pub fn snapshot_arrived(&mut self, tick: Tick, spacing: Option<u32>, at: f64) {
        let delay = at - self.info.tick_rate.seconds(tick.0);
        self.down.add(delay);
        self.down_queue.add(delay, at);
        if let Some(ticks) = spacing {
            self.spacing.add(self.info.tick_rate.seconds(ticks));
        }
    }

    /// A datagram sent at `sent_at` reached the server `held` seconds before `tick`.
    pub fn echo_arrived(&mut self, tick: Tick, held: f64, sent_at: f64) {
        let delay = self.info.tick_rate.seconds(tick.0) - held - sent_at;
        self.up.add(delay);
        self.up_queue.add(delay, sent_at);
        self.pace.adapt(self.up_queue.queueing(), self.round_trip(), sent_at);
    }

    /// Moves both timelines to the frame at `now`. `newest` is the newest snapshot's tick.
    pub fn advance(&mut self, now: f64, elapsed: f64, newest: Tick, down_loss: f32) {
        let rate = self.info.tick_rate;
        let newest = rate.seconds(newest.0);
        self.frame_wait.add(elapsed.min(MAX_BUFFER_SECONDS));
        if let Some(up) = self.up.median() {
            let between_sends = rate.seconds(self.pace.ticks);
            let wait = self.frame_wait.quantile(0.95).unwrap_or(0.0) + rate.seconds(self.pace.ticks - 1);
            let spare = spare_packets(self.up_loss, LATE_INPUTS)
                * self.frame_wait.median().unwrap_or(0.0).max(between_sends);
            let buffer = (self.up.jitter() + wait + spare).min(MAX_BUFFER_SECONDS) + SAFETY_SECONDS;
            // With no snapshots, predicting on would only pile up ticks to resimulate.
            self.prediction.follow(now + up + buffer, elapsed, newest + 1.5);
        }
        if let Some(down) = self.down.median() {
            let spacing = self.spacing.quantile(0.9).unwrap_or(0.0).min(MAX_BUFFER_SECONDS);
            let interval = self.info.snapshot_interval().max(spacing);
            let spare = spare_packets(down_loss, STARVED_FRAMES) * interval;
            let delay = interval + (self.down.jitter() + spare).min(MAX_BUFFER_SECONDS) + SAFETY_SECONDS;
            self.view.follow(now - down - delay, elapsed, newest + JUMP_SECONDS);
        }
    }

    /// The newest tick to predict, and how far the picture is toward it from the one before.
    pub fn predicted(&self) -> Option<(Tick, f32)> {
        let ticks = self.prediction.0? * f64::from(self.info.tick_rate.hz());
        Some((Tick(ticks as u32), ticks.fract() as f32))
    }

    pub fn view(&self) -> Option<Moment> {
        Some(Moment::from_ticks(self.view.0? * f64::from(self.info.tick_rate.hz())))
    }

    pub fn round_trip(&self) -> f64 {
        self.up.median().zip(self.down.median()).map_or(0.0, |(up, down)| up + down)
    }

    pub fn jitter(&self) -> f64 {
        self.down.jitter()
    }

    /// How much earlier than the link's delay requires inputs are made, at the frame at `now`.
    pub fn input_buffer(&self, now: f64) -> f64 {
        self.prediction.0.zip(self.up.median()).map_or(0.0, |(position, up)| position - now - up)
    }

    /// How much further back than the link's delay requires the picture is.
    pub fn interpolation_delay(&self, now: f64) -> f64 {
        self.view.0.zip(self.down.median()).map_or(0.0, |(position, down)| now - down - position)
    }
}
