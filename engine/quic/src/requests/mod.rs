//! Both ends of the connections that ask one thing and take no seat: the status query, a directory's list and the
//! admin channel. Each uses one stream, and the asking end trusts nothing that it reads.

mod admin;
mod exchange;
pub(crate) mod list;
pub(crate) mod query;
mod secret;
#[cfg(test)]
mod tests;

pub(crate) use admin::AdminSession;
pub use admin::{AdminChannel, administer};
pub use exchange::RequestError;
pub use list::list_servers;
pub use query::{QueryAnswer, query};
pub use secret::{AdminSecret, AdminSecretError};
