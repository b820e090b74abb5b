//! A directory on real sockets. One UDP port takes its own protocol, the relay's packets, WebTransport and requests
//! for the list. The TCP port of the same number serves the page, `servers.json` and WebSocket.

mod gateway;
mod relay;
mod route_socket;
mod server;
mod service;

pub use server::{DirectoryOptions, DirectoryServer};
