//! A sandbox whose every client is measured as it plays.

use super::PlayerReport;
use super::gauges::{InputDelay, Recovery, Stalls, Updates};
use crate::driver::Driver;
use crate::referee::{self, Referee};
use crate::{FRAME, FRAMES_PER_SECOND};
use cinderkeep_engine::{ClientStats, Sandbox, Scene};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter, PlayerSession};
use std::time::Duration;

/// Long enough for the last inputs to arrive, and for the last deaths and respawns to play out.
const DRAIN_SECONDS: u32 = 8;

/// To the microsecond, since a frame is rounded up to the nanosecond and 60 of them are a second.
fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

/// One client's measurements.
#[derive(Default)]
struct Seat {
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

pub struct ObservedMatch {
    pub sandbox: Sandbox<Cinderkeep>,
    referee: Referee,
    seats: Vec<Seat>,
    pub outage_ended: bool,
    desyncs: u64,
}

impl ObservedMatch {
    pub fn new(sandbox: Sandbox<Cinderkeep>, referee: Referee, players: usize) -> Self {
        let seat = |index| Seat { stats: [sandbox.client(index).stats(); 2], ..Seat::default() };
        let seats = (0..players).map(seat).collect();
        Self { sandbox, referee, seats, outage_ended: false, desyncs: 0 }
    }

    /// Those that the referee saw, and those that the clients found themselves.
    pub fn desyncs(&self) -> u64 {
        self.desyncs + (0..self.seats.len()).map(|it| self.sandbox.client(it).stats().desyncs).sum::<u64>()
    }

    pub fn play_frame(&mut self, drivers: &mut [Driver]) {
        self.referee.advance(&mut self.sandbox);
        for (index, (seat, driver)) in self.seats.iter_mut().zip(drivers).enumerate() {
            seat.input = driver.next(self.sandbox.client(index)).unwrap_or(seat.input);
            self.sandbox.frame(index, &seat.input);

            let (client, now) = (self.sandbox.client(index), self.sandbox.now());
            let stats = client.stats();
            self.desyncs += self.referee.false_states(client);
            seat.stats[1] = stats;
            seat.input_delay.measure(&seat.input, &stats, now);
            seat.interpolation_delay += stats.interpolation_delay;
            seat.input_buffer += stats.input_buffer;
            seat.max_queueing = seat.max_queueing.max(self.sandbox.queueing(index));
            let Some(scene) = client.scene() else { continue };
            seat.stalls.measure(scene);
            seat.updates.measure(scene, &self.referee);
            if self.outage_ended && seat.recovery.took.is_none() {
                let truth = self.sandbox.server().world();
                let is_dead = client.player().is_some_and(|me| {
                    truth.owned_by::<PlayerCharacter>(me).is_none()
                        && truth.owned_by::<PlayerSession>(me).is_some_and(|(_, it)| !it.is_away)
                });
                seat.recovery.measure(scene, &self.referee, is_dead);
            }
        }
    }

    /// Lets go of every control, and waits for the match to come to rest.
    pub fn drain(&mut self, mut watch: impl FnMut(&Scene)) {
        for _ in 0..DRAIN_SECONDS * FRAMES_PER_SECOND {
            self.referee.advance(&mut self.sandbox);
            watch(self.sandbox.server_mut().scene());
            for (index, seat) in self.seats.iter_mut().enumerate() {
                self.sandbox.frame(index, &Input { aim: seat.input.aim, ..Input::default() });
                self.desyncs += self.referee.false_states(self.sandbox.client(index));
                if !referee::agrees(self.sandbox.client(index), self.sandbox.server().world()) {
                    seat.last_disagreed = self.sandbox.now();
                }
            }
        }
        for (index, seat) in self.seats.iter().enumerate() {
            self.desyncs += u64::from(seat.last_disagreed == self.sandbox.now())
                + self.referee.stale_objects(self.sandbox.client(index), self.sandbox.server());
        }
    }

    pub fn report(&self, index: usize, frames: f64) -> PlayerReport {
        let (seat, client, server) = (&self.seats[index], self.sandbox.client(index), self.sandbox.server());
        let ([before, after], hz) = (&seat.stats, f64::from(server.info().tick_rate.hz()));
        PlayerReport {
            input_delay_ticks: seat.input_delay.mean_seconds().map(|seconds| seconds * hz),
            interpolation_delay_ms: milliseconds(seat.interpolation_delay) / frames,
            input_buffer_ms: milliseconds(seat.input_buffer) / frames,
            stalled_share: f64::from(seat.stalls.frames) / frames,
            starved_share: (after.starved_frames - before.starved_frames) as f64 / frames,
            corrections: after.corrections - before.corrections,
            presses_sent: seat.input_delay.pressed,
            presses_applied: client
                .player()
                .and_then(|it| server.press_counts(it))
                .map_or(0, |it| it.applied),
            down_bytes_per_s: (after.bytes_received - before.bytes_received) as f64
                / (frames * FRAME.as_secs_f64()),
            max_queueing_ms: milliseconds(seat.max_queueing),
            near_updates_per_s: seat.updates.near.per_second(),
            far_updates_per_s: seat.updates.far.per_second(),
            max_update_gap_ms: f64::from(seat.updates.longest_gap) * 1e3 / hz,
            frozen_share: seat.updates.frozen_share(),
            converged_ms: milliseconds(
                (seat.last_disagreed + FRAME).saturating_sub(self.referee.quiet_since),
            ),
            control_back_ms: seat.recovery.took.map(milliseconds),
        }
    }
}
