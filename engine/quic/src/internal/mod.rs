//! What Cinderkeep's own programs use besides the API: rooms, bans, administration, status and files.
//!
//! None of it is a promise, nor is a method or field that the documentation hides. Any release may change them.

pub mod files;
pub mod fuzzing;

pub use crate::address::{AddressError, Host, MAX_ADDRESS_BYTES, ParsedAddress};
pub use crate::client::address::{ServerAddress, is_same_server};
pub use crate::requests::{AdminSecret, AdminSecretError, QueryAnswer, RequestError, administer, query};
pub use crate::server::{Control, Counters, Histogram, Match, Person, RoomError, Rooms, check_room_name};
pub use crate::server::{Gate, PoolStatus, Refusal, RoomCounters, RoomStatus, ServerStatus};
pub use crate::wire::greeting::Destination;

/// What clients are told when their server stops as asked.
pub const SHUT_DOWN: &str = "the server was shut down";
