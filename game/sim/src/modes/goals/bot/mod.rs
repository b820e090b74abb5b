//! How bots play this mode.

pub(super) mod plan;
pub(crate) mod throws;
