//! What a client measures.

use std::time::Duration;

/// A client's measurements of its link, and its totals since joining.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ClientStats {
    /// The median round trip.
    pub round_trip: Duration,
    /// How much later than the median the slowest twentieth of snapshots are.
    pub jitter: Duration,
    /// How far prediction runs ahead, beyond the link's own delay.
    pub input_buffer: Duration,
    /// How far interpolation runs behind, beyond the link's own delay.
    pub interpolation_delay: Duration,
    /// How long snapshots wait in the link's queues, which makes the server send less.
    pub queueing: Duration,
    /// The fraction of the server's recent datagrams that were lost.
    pub loss: f32,
    /// How many ticks pass before an input shows. 0 where it is predicted.
    pub input_delay_ticks: u32,
    /// How many ticks the scene is past the last that the server has confirmed, which a rollback resimulates.
    pub rollback_ticks: u32,
    /// Snapshots received, or the datagrams that take their place.
    pub snapshots: u64,
    /// Frames presented.
    pub frames: u64,
    /// Frames that were past the newest snapshot, with nothing to interpolate toward. Under the
    /// input-only netcodes, frames in which the match stood still.
    pub starved_frames: u64,
    /// Rollbacks that moved a smooth field of a predicted object.
    pub corrections: u64,
    /// Button presses assigned to a tick.
    pub presses_sent: u64,
    /// Presses that the local simulation has applied.
    #[doc(hidden)]
    pub presses_simulated: u64,
    /// Presses given up after a second without a tick or an acknowledgement.
    pub presses_dropped: u64,
    /// Hashes of the server's that were compared with this client's state, under the input-only netcodes.
    pub hashes_compared: u64,
    /// Hashes of the server's that differed from this client's state, under the input-only netcodes.
    pub desyncs: u64,
    /// Full states that this client has started from: at joining, on a new map, when far behind, and after a desync.
    #[doc(hidden)]
    pub full_states: u64,
    /// Successful reconnections.
    pub reconnects: u64,
    /// Reconnections at which the server no longer held the place, and let the client in as a newcomer.
    pub places_lost: u64,
    /// Payload bytes received.
    pub bytes_received: u64,
    /// Payload bytes sent.
    pub bytes_sent: u64,
}
