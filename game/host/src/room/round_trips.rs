//! Sends clients the round trips that their scoreboards show.

use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::{Cinderkeep, PlayerSession, RoundTrips, tuning::crowd};
use std::{cmp::Reverse, time::Duration};

const INTERVAL_S: u32 = 2;
/// A crowd is sent only this many leaders' round trips, and each player their own.
const LEADERS: usize = 48;

/// Round trips are RPCs and not state, or the simulation would depend on the network.
pub(super) struct RoundTripBroadcaster {
    /// As of the interval's start. In a crowd, the best player's first.
    round_trips: Vec<(PlayerId, u16)>,
    rpc: RoundTrips,
}

impl RoundTripBroadcaster {
    pub fn new() -> Self {
        Self { round_trips: Vec::new(), rpc: RoundTrips(Vec::new()) }
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let interval = INTERVAL_S * stage.rate().hz();
        let phase = stage.tick().0 % interval;
        if phase == 0 {
            self.measure(stage);
        }
        if !self.is_for_crowd() {
            return;
        }
        for &own in self.round_trips.iter().skip(phase as usize).step_by(interval as usize) {
            self.rpc.0.truncate(LEADERS);
            self.rpc.0.push(own);
            stage.send([own.0], &self.rpc).expect("that many fit");
        }
    }

    /// Whether this interval's round trips go to one player at a time.
    fn is_for_crowd(&self) -> bool {
        self.round_trips.len() > crowd::PLAYERS
    }

    fn measure(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let in_ms = |(player, time): (_, Duration)| (player, time.as_millis().try_into().unwrap_or(u16::MAX));
        self.round_trips.clear();
        self.round_trips.extend(stage.round_trips().map(in_ms));
        if !self.is_for_crowd() {
            self.rpc.0.clone_from(&self.round_trips);
            if !self.rpc.0.is_empty() {
                stage.broadcast(&self.rpc).expect("that many fit");
            }
            return;
        }
        let standing = |player| {
            stage.world().owned_by::<PlayerSession>(player).map(|(_, it)| (it.score, Reverse(it.deaths)))
        };
        self.round_trips.sort_by_cached_key(|(player, _)| Reverse(standing(*player)));
        self.round_trips[..LEADERS].clone_into(&mut self.rpc.0);
        let spectators = Vec::from_iter(stage.people().filter(|it| it.is_spectator).map(|it| it.player));
        stage.send(spectators, &self.rpc).expect("that many fit");
    }
}
