//! Who may connect, and how much each address may use.

mod accept_filter;
mod address_limits;
mod address_table;
mod control;
mod limits;
mod refusals;

pub use accept_filter::{AcceptDecision, AcceptFilter};
pub use address_table::{address_group, is_private};
pub(crate) use control::PersonPermit;
pub use control::{AccessControl, ConnectionPermit};
pub use limits::Limits;
pub use refusals::{Refusal, RefusalKind};
