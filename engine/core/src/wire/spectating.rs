//! Watching a match without a seat.

use crate::{Area, PlayerId};
use serde::{Deserialize, Serialize};

/// What a spectator looks at, which decides its area of interest.
///
/// A spectator belongs to no group and reads no one's `owner_only` fields, whomever it follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum SpectatorTarget {
    /// The whole grid.
    #[default]
    Everything,
    /// This player's view, or the whole grid while there is no such player.
    Player(PlayerId),
    Area(Area),
}

/// Why a server took a player's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum SeatLoss {
    #[error("your seat was freed, since you had stopped playing")]
    Inactive,
    #[error("your seat went to a newcomer, since the server is full and many players are from your address")]
    OverShare,
    #[error("your seat went to a player for whom the server reserves one")]
    Reserved,
}

/// Why a server did not let a client take or give up a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum SeatRefusal {
    #[error("every seat is taken")]
    NoFreeSeat,
    #[error("the server has no room for another spectator")]
    NoRoomToSpectate,
    /// A client may switch three times at once, and every 5 s in the long run.
    #[error("too many changes of seat: wait a few seconds")]
    TooFast,
}
