//! Watching a match without a seat.

use crate::{Area, PlayerId};
use serde::{Deserialize, Serialize};

/// What a spectator looks at, and so is sent of the types that have interest rules.
///
/// A spectator belongs to no group and reads no one's `owner_only` fields, whomever it follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Vantage {
    /// The whole grid.
    #[default]
    Everything,
    /// The area of this player's [`Viewer`](crate::Viewer), or the whole grid while there is no such player.
    Player(PlayerId),
    /// This area. Make it the screen plus the distance that the camera can move in half a second.
    Area(Area),
}

/// Why a server did not let a client take or give up a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum SeatRefusal {
    /// Every seat is taken.
    #[error("every seat is taken")]
    NoFreeSeat,
    /// The server has as many spectators as it takes.
    #[error("the server has no room for another spectator")]
    NoRoomToSpectate,
    /// A client may switch three times at once, and every 5 s in the long run.
    #[error("too many changes of seat: wait a few seconds")]
    TooFast,
}
