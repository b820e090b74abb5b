//! Tells everyone everyone's round trip.

use cinderkeep_engine::{Recipients, Stage};
use cinderkeep_sim::{Cinderkeep, Pings};

const INTERVAL_S: u32 = 2;
/// What fits an unreliable call, at 8 bytes each at worst.
const PER_CALL: usize = 120;

/// They are no part of the state, which would make it depend on the network.
pub(crate) fn announce(stage: &mut Stage<'_, Cinderkeep>) {
    if stage.tick().0.is_multiple_of(INTERVAL_S * stage.rate().hz()) {
        let trips = stage
            .round_trips()
            .map(|(player, time)| (player, time.as_millis().try_into().unwrap_or(u16::MAX)));
        for some in trips.collect::<Vec<_>>().chunks(PER_CALL) {
            stage.send(Recipients::All, &Pings(some.to_vec())).expect("that many fit");
        }
    }
}
