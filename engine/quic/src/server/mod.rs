//! The session layer's server behind a UDP socket.

pub(crate) mod accept;
pub(crate) mod binding;
mod control;
mod driver;
mod error;
mod hosted;
mod listener;
mod path_validation;
mod registration;
mod rooms_service;
mod sealed_hello;
mod serving;
mod threads;
mod transport;
#[cfg(test)]
mod transport_tests;

pub use binding::parse_listen_address;
pub use control::Control;
pub use error::ListenError;
pub use hosted::Hosted;
pub use listener::Listener;
pub use registration::{Invitation, RegistrationOptions};
