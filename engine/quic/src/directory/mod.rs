//! Invite links that work behind any router, and lists of servers. Unlike the other modules, this one may change in a
//! later release, and so may the types of `cinderkeep-directory` in it.
//!
//! One UDP port takes its own protocol, the relay's packets, WebTransport and requests
//! for the list. The TCP port of the same number serves the page, `servers.json` and WebSocket.

mod gateway;
mod relay;
mod route_socket;
mod server;
mod service;

pub use crate::requests::list_servers;
pub use crate::server::{Invitation, RegistrationOptions};
pub use server::{DirectoryOptions, DirectoryServer};
