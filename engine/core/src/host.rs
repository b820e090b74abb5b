//! For the program that runs a [`Server`](crate::Server): logins, commands, saved worlds, who is there, and events to log.

pub use crate::replay::saved_world::RestoreError;
pub use crate::server::{
    Call, CommandSender, Host, HostContext, Login, Participant, Proof, RefusalCause, ServerEvent,
};
