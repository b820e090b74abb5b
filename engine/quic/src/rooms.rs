//! Several matches on one port, quick match, bans, and a server's status.
//!
//! ```no_run
//! # use cinderkeep_engine::{Game, JoinRequest, Server, ServerConfig};
//! use cinderkeep_quic::rooms::{Control, Destination, Match, Rooms};
//! use cinderkeep_quic::{ConnectOptions, DEFAULT_PORT, Identity, Listener, Trust};
//! use std::error::Error;
//!
//! # fn serve<G: Game + Default>() -> Result<(), Box<dyn Error>> {
//! let new_match = |_room: &str| Ok::<_, Box<dyn Error>>(Match::new(Server::new(G::default(), ServerConfig::default())?));
//! let mut rooms = Rooms::new("The Ember Hall");
//! rooms.add_room("tavern", new_match)?;
//! rooms.add_pool("duel", 2, new_match)?;
//! let control = Control::new(&rooms);
//!
//! let listener = Listener::bind_everywhere(DEFAULT_PORT, &Identity::ephemeral()?)?;
//! listener.access().set_bans(|ip| (ip.to_string() == "192.0.2.66").then(|| "you are banned".into()));
//! let hosted = listener.spawn_rooms(rooms)?;
//! println!("{} rooms", control.status().rooms.len());
//!
//! let mut options = ConnectOptions::new("localhost", JoinRequest::new("Ada"), Trust::Any);
//! options.destination = Destination::QuickMatch(Some("duel".into()));
//! # Ok(())
//! # }
//! ```

pub use crate::requests::{QueryAnswer, RequestError, query};
pub use crate::server::Control;
pub use cinderkeep_session::{
    AccessControl, Counters, Destination, Match, Person, PoolStatus, RoomError, RoomStatus, Rooms,
    ServerStatus,
};
