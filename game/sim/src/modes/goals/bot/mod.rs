//! How bots play this mode.

pub(crate) mod objectives;
pub(crate) mod prop_handling;
pub(crate) mod throws;
