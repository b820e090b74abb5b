//! The part of a server that its netcode decides: when a tick is simulated, and what clients are sent of it.

#[cfg(feature = "lag-compensation")]
mod lag_compensation;
pub mod snapshots;
pub mod turns;

use super::clients::{Clients, ConnectedClient};
use super::overload::OverloadMeasures;
use super::simulation::ServerSim;
use crate::wire::control::ControlMessage;
use crate::wire::inputs::InputHeader;
use crate::{Game, PlayerId};

/// An implementation keeps its own state for each connected client.
pub(super) trait ServerNetcode<G: Game>: Send {
    /// Starts sending to a client from the present on, whether it is new or has reconnected.
    fn add_client(&mut self, client: &mut ConnectedClient, sim: &ServerSim<G>);

    /// Frees the state of clients that are no longer connected.
    fn forget_departed(&mut self, clients: &Clients<G>);

    /// Goes on from the present for a client whose download has ended.
    fn resume(&mut self, player: PlayerId, sim: &ServerSim<G>);

    /// Takes the acknowledgements in an input datagram's header. They may wait until the next snapshot.
    fn acknowledge(&mut self, client: &mut ConnectedClient, header: &InputHeader, sim: &ServerSim<G>);

    /// Takes a reliable message that no other part of the server handles, and ignores it if it has no use for it.
    fn receive_control(&mut self, _: PlayerId, _: ControlMessage, _: &mut Clients<G>, _: &ServerSim<G>) {}

    /// Counts bytes that were sent beside the netcode's own against a client's bandwidth budget.
    fn charge(&mut self, _: PlayerId, _bytes: usize, _now_seconds: f64) {}

    /// Runs when the clock has moved on by a tick.
    fn begin_clock_tick(&mut self, _: &mut Clients<G>, _: &ServerSim<G>) {}

    /// Whether to simulate the next tick now. It is asked until it says no, or the simulation has reached the clock.
    fn confirm_tick(&mut self, _: &mut Clients<G>, _: &ServerSim<G>) -> bool {
        true
    }

    /// Simulates a tick whose inputs have been collected.
    fn step(&mut self, clients: &mut Clients<G>, sim: &mut ServerSim<G>);

    /// Runs when a tick has been recorded, and also for tick 0, which is loaded and not simulated.
    fn end_tick(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>);

    /// Runs after the ticks that were confirmed since [`Self::begin_clock_tick`].
    fn end_clock_tick(&mut self, _: &ServerSim<G>) {}

    /// Sends each client its datagrams. It runs at the snapshot rate.
    fn send(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>);

    /// Runs instead of [`Self::send`] after the other ticks.
    fn send_between_updates(&mut self, _: &mut Clients<G>, _: &ServerSim<G>) {}

    /// Sets the worker threads and the level of shedding.
    fn set_overload_measures(&mut self, _: OverloadMeasures) {}

    /// Does a bounded part of the work that no packet waits for.
    fn do_deferred_work(&mut self) {}
}
