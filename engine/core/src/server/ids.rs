//! How the server and its transport identify a client.

use std::fmt;

/// One connection to a [`Server`](crate::Server). Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub(super) u64);

impl fmt::Display for ConnectionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What the transport counts as one address, such as an IPv6 /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressGroup {
    /// Equal for the clients of one group.
    pub key: u128,
    /// Whether its clients keep their places, however many they have.
    pub is_exempt: bool,
}

impl AddressGroup {
    /// Whether this group, which `holds` places, gives one to a newcomer whose own group has `newcomer_holds`.
    /// The newcomer's group must not end up the larger, or two groups would displace each other without end.
    pub fn yields(self, holds: u32, newcomer_holds: u32, share: u32) -> bool {
        !self.is_exempt && holds > share.max(newcomer_holds + 1)
    }
}

/// Where a request for a place comes from, which decides whom it may displace.
#[derive(Clone, Copy, Default)]
pub(super) struct JoinOrigin {
    /// Without one, a client neither displaces anyone nor is displaced.
    pub address: Option<AddressGroup>,
    /// An address that is over its share across several matches, whatever it holds in this one.
    pub displaces: Option<AddressGroup>,
    /// Whether the host has reserved it a seat.
    pub has_reservation: bool,
}
