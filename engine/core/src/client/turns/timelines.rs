//! The view and input timelines, which are all that differs between the input-only netcodes on a client.

use crate::client::clock::timeline::{JUMP_SECONDS, Timeline};
use crate::client::joined::JoinedState;
use crate::client::prediction::MAX_PREDICTION_SECONDS;
use crate::{Netcode, Tick};

/// Under `adaptive`, the most that one spike adds to the delay, and how fast a lasting change may add more.
const SPIKE_SECONDS: f64 = 0.1;
const GROWTH_PER_SECOND: f64 = 0.15;

/// The match's progress, as last reported by the server.
#[derive(Clone, Copy)]
pub(crate) struct MatchProgress {
    /// The server's tick count, which also runs during stalls, and the last tick that it had confirmed by then.
    pub tick_count: Tick,
    pub confirmed: Tick,
}

/// Positions are in seconds of match time, which excludes stalls.
#[derive(Default)]
pub(crate) struct TurnTimelines {
    view: Timeline,
    input: Timeline,
    /// The `adaptive` input delay without its spikes.
    settled_delay: Option<f64>,
    /// Whether the view has reached its target since the last full state.
    has_caught_up: bool,
}

impl TurnTimelines {
    pub fn start_from(&mut self, seconds: f64) {
        (self.view.0, self.has_caught_up) = (Some(seconds), false);
    }

    /// Moves the view toward `playable`, the last tick that this frame can simulate. Returns the confirmed tick to
    /// simulate through, and the blend factor from the tick before it.
    pub fn move_view(
        &mut self,
        joined: &mut JoinedState,
        progress: MatchProgress,
        playable: Tick,
        elapsed: f64,
    ) -> (Tick, f32) {
        let (now, rate) = (joined.now().as_secs_f64(), joined.info.tick_rate);
        if let Netcode::Rollback { .. } = joined.info.netcode {
            return (playable, 1.0);
        }
        let limit = rate.seconds(playable.0);
        if let Some(target) = joined.clock.view_target(now, joined.stats.loss) {
            let target = target - paused_seconds(joined, progress);
            self.view.catch_up(target, elapsed, limit);
            // After a full state the view jumps anyway, and the player has no control until it has caught up.
            if !self.has_caught_up {
                self.view.0 = self.view.0.map(|view| view.max(target.min(limit)));
            }
            self.has_caught_up |= self.view.0.is_some_and(|view| target - view < JUMP_SECONDS);
        }
        match self.view.0.filter(|view| *view < limit).map(|view| rate.split(view)) {
            Some((tick, alpha)) => ((tick + 1).min(playable), alpha),
            None => (playable, 1.0),
        }
    }

    /// The newest tick to make input for, once that is known, and how far the present is past it.
    /// `simulated` is the last confirmed tick that this client has run.
    pub fn move_input(
        &mut self,
        joined: &mut JoinedState,
        progress: MatchProgress,
        simulated: Tick,
        elapsed: f64,
    ) -> Option<(Tick, f32)> {
        let (now, rate, paused) =
            (joined.now().as_secs_f64(), joined.info.tick_rate, paused_seconds(joined, progress));
        let (clock, confirmed) = (&joined.clock, rate.seconds(progress.confirmed.0));
        let (in_time, servers_present) =
            (clock.input_target(now)?, clock.arrival(now)?.midpoint(clock.departure(now)?));
        let limit = confirmed + MAX_PREDICTION_SECONDS;
        match joined.info.netcode {
            // The match waits for this client from its first input on, so it makes none until it has caught up.
            netcode if netcode.pauses() && !self.has_caught_up => return None,
            Netcode::Lockstep { delay } => {
                self.input.0 = Some(rate.seconds((simulated + rate.ticks_covering(delay)).0) + 1e-6)
            }
            Netcode::Adaptive => {
                let wanted = in_time - clock.view_target(now, joined.stats.loss)?;
                let settled =
                    self.settled_delay.map_or(wanted, |it| wanted.min(it + GROWTH_PER_SECOND * elapsed));
                self.settled_delay = Some(settled);
                let (target, limit) = (in_time - paused, limit.min(confirmed + settled + SPIKE_SECONDS));
                // The delay shrinks at half speed, merging frames in pairs, and grows at once by adding inputs with
                // no presses.
                self.input.catch_up(target, elapsed, limit);
                self.input.0 = self.input.0.map(|position| position.max(target.min(limit)));
            }
            // If the link's delay exceeds the window, inputs run ahead by the difference so that they still count.
            Netcode::Rollback { window, .. } => {
                self.input.follow(servers_present.max(in_time - window.as_secs_f64()), elapsed, limit)
            }
            // Under `paced` the tick only numbers the input, which is due by the time that it arrives.
            _ => self.input.follow(servers_present, elapsed, limit),
        }
        let view = self.view.0.filter(|_| !matches!(joined.info.netcode, Netcode::Rollback { .. }));
        joined.note_buffers(self.input.0.map(|it| it + paused), view.map(|it| it + paused));
        Some(rate.split(self.input.0?))
    }
}

/// The total time for which the match has stalled.
fn paused_seconds(joined: &JoinedState, progress: MatchProgress) -> f64 {
    let ticks = if joined.info.netcode.pauses() { progress.tick_count.since(progress.confirmed) } else { 0 };
    joined.info.tick_rate.seconds(ticks)
}
