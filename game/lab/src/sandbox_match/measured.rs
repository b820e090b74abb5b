//! A sandbox whose every client is measured as it plays.

use super::PlayerReport;
use super::metrics::{InputDelay, Recovery, Stalls, Updates};
use crate::driver::Driver;
use crate::oracle::{self, Oracle};
use crate::{FRAME, FRAMES_PER_SECOND};
use cinderkeep_engine::{ClientStats, Sandbox, Scene};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter, PlayerSession};
use std::time::Duration;

/// Long enough for the last inputs to arrive, and for the last deaths and respawns to play out.
const DRAIN_SECONDS: u32 = 8;
const REST_SECONDS: u32 = 2;

/// To the microsecond, since a frame is rounded up to the nanosecond and 60 of them are a second.
fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

#[derive(Default)]
struct ClientMetrics {
    input: Input,
    /// At the start of play, and at its end.
    stats: [ClientStats; 2],
    input_delay: InputDelay,
    stalls: Stalls,
    updates: Updates,
    recovery: Recovery,
    interpolation_delay: Duration,
    input_buffer: Duration,
    max_queueing: Duration,
    last_disagreed: Duration,
}

pub struct MeasuredMatch {
    pub sandbox: Sandbox<Cinderkeep>,
    oracle: Oracle,
    clients: Vec<ClientMetrics>,
    pub outage_ended: bool,
    desyncs: u64,
}

impl MeasuredMatch {
    pub fn new(sandbox: Sandbox<Cinderkeep>, oracle: Oracle, players: usize) -> Self {
        let metrics =
            |index| ClientMetrics { stats: [sandbox.client(index).stats(); 2], ..ClientMetrics::default() };
        let clients = (0..players).map(metrics).collect();
        Self { sandbox, oracle, clients, outage_ended: false, desyncs: 0 }
    }

    /// The desyncs that the oracle found, and those that the clients found themselves.
    pub fn desyncs(&self) -> u64 {
        self.desyncs + (0..self.clients.len()).map(|it| self.sandbox.client(it).stats().desyncs).sum::<u64>()
    }

    pub fn play_frame(&mut self, drivers: &mut [Driver]) {
        self.oracle.advance(&mut self.sandbox);
        for (index, (metrics, driver)) in self.clients.iter_mut().zip(drivers).enumerate() {
            metrics.input = driver.next(self.sandbox.client(index)).unwrap_or(metrics.input);
            self.sandbox.frame(index, &metrics.input);

            let (client, now) = (self.sandbox.client(index), self.sandbox.now());
            let stats = client.stats();
            self.desyncs += self.oracle.wrong_states(client);
            metrics.stats[1] = stats;
            metrics.input_delay.measure(&metrics.input, &stats, now);
            metrics.interpolation_delay += stats.interpolation_delay;
            metrics.input_buffer += stats.input_buffer;
            metrics.max_queueing = metrics.max_queueing.max(self.sandbox.queueing(index));
            let Some(scene) = client.scene() else { continue };
            metrics.stalls.measure(scene);
            metrics.updates.measure(scene, &self.oracle);
            if self.outage_ended && metrics.recovery.took.is_none() {
                let truth = self.sandbox.server().world();
                let is_dead = client.player().is_some_and(|me| {
                    truth.owned_by::<PlayerCharacter>(me).is_none()
                        && truth.owned_by::<PlayerSession>(me).is_some_and(|(_, it)| !it.is_away)
                });
                metrics.recovery.measure(scene, &self.oracle, is_dead);
            }
        }
    }

    /// Releases every control, and waits for the match to come to rest.
    pub fn drain(&mut self, mut watch: impl FnMut(&Scene)) {
        let (mut state, mut changed_at) = (oracle::compared_state(self.sandbox.server().world()), 0);
        for frame in 0..2 * DRAIN_SECONDS * FRAMES_PER_SECOND {
            // A pickup that returns under a player changes the world late, and clients need time to show that.
            if frame >= DRAIN_SECONDS * FRAMES_PER_SECOND
                && frame - changed_at > REST_SECONDS * FRAMES_PER_SECOND
            {
                break;
            }
            self.oracle.advance(&mut self.sandbox);
            if std::mem::replace(&mut state, oracle::compared_state(self.sandbox.server().world())) != state {
                changed_at = frame;
            }
            watch(self.sandbox.server_mut().scene());
            for (index, metrics) in self.clients.iter_mut().enumerate() {
                self.sandbox.frame(index, &Input { aim: metrics.input.aim, ..Input::default() });
                self.desyncs += self.oracle.wrong_states(self.sandbox.client(index));
                if !oracle::agrees(self.sandbox.client(index), self.sandbox.server().world()) {
                    metrics.last_disagreed = self.sandbox.now();
                }
            }
        }
        for (index, metrics) in self.clients.iter().enumerate() {
            self.desyncs += u64::from(metrics.last_disagreed == self.sandbox.now())
                + self.oracle.stale_objects(self.sandbox.client(index), self.sandbox.server());
        }
    }

    pub fn report(&self, index: usize, frames: f64) -> PlayerReport {
        let (metrics, client, server) =
            (&self.clients[index], self.sandbox.client(index), self.sandbox.server());
        let ([before, after], hz) = (&metrics.stats, f64::from(server.info().tick_rate.hz()));
        let presses = client.player().and_then(|it| server.press_counts(it));
        let converged = (metrics.last_disagreed + FRAME).saturating_sub(self.oracle.quiet_since);
        PlayerReport {
            input_delay_ticks: metrics.input_delay.mean_seconds().map(|seconds| seconds * hz),
            interpolation_delay_ms: milliseconds(metrics.interpolation_delay) / frames,
            input_buffer_ms: milliseconds(metrics.input_buffer) / frames,
            stalled_share: f64::from(metrics.stalls.frames) / frames,
            starved_share: (after.starved_frames - before.starved_frames) as f64 / frames,
            corrections: after.corrections - before.corrections,
            presses_sent: metrics.input_delay.pressed,
            presses_applied: presses.map_or(0, |it| it.applied),
            down_bytes_per_s: (after.bytes_received - before.bytes_received) as f64
                / (frames * FRAME.as_secs_f64()),
            max_queueing_ms: milliseconds(metrics.max_queueing),
            near_updates_per_s: metrics.updates.near.per_second(),
            far_updates_per_s: metrics.updates.far.per_second(),
            max_update_gap_ms: f64::from(metrics.updates.longest_gap) * 1e3 / hz,
            frozen_share: metrics.updates.frozen_share(),
            converged_ms: milliseconds(converged),
            control_back_ms: metrics.recovery.took.map(milliseconds),
        }
    }
}
