//! For the program that runs a [`Server`](crate::Server): logins, commands, saved worlds, and who is there.

pub use crate::replay::saved_world::RestoreError;
pub use crate::server::{Call, CommandSender, Host, HostContext, Login};
