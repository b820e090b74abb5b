//! All in which the input-only netcodes differ on a client: which tick it shows, and for which it makes input.

use crate::client::follower::{Follower, JUMP_SECONDS};
use crate::client::seat::Seat;
use crate::client::snapshots::MAX_PREDICTION_SECONDS;
use crate::{Netcode, Tick};

/// Under `adaptive`, the most that one spike adds to the delay, and how fast a lasting change may add more.
const SPIKE_SECONDS: f64 = 0.1;
const GROWTH_PER_SECOND: f64 = 0.15;

/// Where the match stands, as far as this client has heard.
#[derive(Clone, Copy)]
pub(super) struct News {
    /// The server's newest beat, and the last tick that it had confirmed by then.
    pub beat: Tick,
    pub confirmed: Tick,
}

/// Positions are in seconds of the match, which leave out the time that it stood still.
#[derive(Default)]
pub(super) struct Policy {
    view: Follower,
    input: Follower,
    /// The `adaptive` delay that has lasted.
    settled_delay: Option<f64>,
    /// Whether the view has reached its target since the last whole state.
    has_caught_up: bool,
}

impl Policy {
    pub fn start_from(&mut self, seconds: f64) {
        (self.view.0, self.has_caught_up) = (Some(seconds), false);
    }

    /// Moves the view toward `playable`, the last tick that can be simulated in this frame. Returns
    /// the confirmed tick to simulate through, and how far the picture is toward it from the one before.
    pub fn move_view(&mut self, seat: &mut Seat, news: News, playable: Tick, elapsed: f64) -> (Tick, f32) {
        let (now, rate) = (seat.now().as_secs_f64(), seat.info.tick_rate);
        if let Netcode::Rollback { .. } = seat.info.netcode {
            return (playable, 1.0);
        }
        let limit = rate.seconds(playable.0);
        if let Some(target) =
            seat.meter.view_target(now, seat.stats.loss).map(|it| it - paused_seconds(seat, news))
        {
            self.view.chase(target, elapsed, limit);
            // A whole state is a cut anyway, and the player has no control until it is made up for.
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
        seat: &mut Seat,
        news: News,
        simulated: Tick,
        elapsed: f64,
    ) -> Option<(Tick, f32)> {
        let (now, rate, paused) = (seat.now().as_secs_f64(), seat.info.tick_rate, paused_seconds(seat, news));
        let (meter, confirmed) = (&seat.meter, rate.seconds(news.confirmed.0));
        let (in_time, servers_present) =
            (meter.input_target(now)?, meter.arrival(now)?.midpoint(meter.departure(now)?));
        let limit = confirmed + MAX_PREDICTION_SECONDS;
        match seat.info.netcode {
            // The match would wait from the first input on, however far behind that is.
            netcode if netcode.pauses() && !self.has_caught_up => return None,
            Netcode::Lockstep { delay } => {
                self.input.0 = Some(rate.seconds((simulated + rate.ticks_covering(delay)).0) + 1e-6)
            }
            Netcode::Adaptive => {
                let wanted = in_time - meter.view_target(now, seat.stats.loss)?;
                let settled =
                    self.settled_delay.map_or(wanted, |it| wanted.min(it + GROWTH_PER_SECOND * elapsed));
                self.settled_delay = Some(settled);
                let (target, limit) = (in_time - paused, limit.min(confirmed + settled + SPIKE_SECONDS));
                // It shrinks at half speed, which merges frames in pairs, and grows at once, with blank ones.
                self.input.chase(target, elapsed, limit);
                self.input.0 = self.input.0.map(|position| position.max(target.min(limit)));
            }
            // A link that is longer than the window runs ahead by the difference, so that its inputs count.
            Netcode::Rollback { window, .. } => {
                self.input.follow(servers_present.max(in_time - window.as_secs_f64()), elapsed, limit)
            }
            // The tick is only a number here: by the time that the input arrives, it is due.
            _ => self.input.follow(servers_present, elapsed, limit),
        }
        let view = self.view.0.filter(|_| !matches!(seat.info.netcode, Netcode::Rollback { .. }));
        seat.note_buffers(self.input.0.map(|it| it + paused), view.map(|it| it + paused));
        Some(rate.split(self.input.0?))
    }
}

/// The time that the match has stood still in all.
fn paused_seconds(seat: &Seat, news: News) -> f64 {
    seat.info.tick_rate.seconds(if seat.info.netcode.pauses() { news.beat.since(news.confirmed) } else { 0 })
}
