//! A server's rooms, and the path of a client into one. Each row uses only those above it.
//!
//! | module | job |
//! | --- | --- |
//! | `connection`, `joining` | One client: its own limits, and its greeting and hello |
//! | `mailbox`, `command` | How the router and operators reach a room on another thread |
//! | `registry` | The list of rooms, with their status and counters |
//! | `room` | One match with its clients, and its supervisor |
//! | `rooms` | The rooms and pools that a server is set up with |
//! | `router` | Which room a client goes to, and quick match |

mod command;
mod connection;
mod counters;
mod download_rate;
mod joining;
mod mailbox;
mod matches;
mod overload;
mod registry;
mod room;
mod rooms;
mod router;

pub use command::{Person, ROOM_TIMEOUT, RoomError};
pub use counters::{Counters, Histogram, RoomCounters};
pub use joining::{JoinProgress, JoiningClient, PendingJoin};
pub use matches::Match;
pub use registry::{RoomRegistry, SHUT_DOWN};
pub use room::{RoomState, RoomSupervisor};
pub use rooms::{Rooms, check_room_name};
pub use router::{Router, Task};
