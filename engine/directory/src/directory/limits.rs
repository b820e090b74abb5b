//! What a directory's operator allows.

/// An address is an IPv4 address or an IPv6 /64. Each number is meant to be at least 1.
#[derive(Clone, Debug, PartialEq)]
pub struct DirectoryLimits {
    pub servers: u32,
    pub servers_per_address: u32,
    /// Five seconds' worth may come at once, so that all hosts can return after a restart.
    pub registrations_per_second: u32,
    /// A minute's worth may come at once.
    pub registrations_per_minute_per_address: u32,
    /// A join takes about five. Ten seconds' worth may come at once.
    pub lookups_per_second: u32,
    pub lookups_per_second_per_address: u32,
    /// Requests for the list. Ten seconds' worth may come at once.
    pub lists_per_second: u32,
    pub lists_per_second_per_address: u32,
    /// The relay has one thread, and beyond what that carries every player loses packets.
    pub relayed_players: u32,
    /// Players at one address, and also players of the hosts at one address.
    pub relayed_players_per_address: u32,
    /// Both ways, with the IP and UDP headers. Two seconds' worth may come at once.
    pub relay_kb_per_second: u32,
    /// It counts what the address sends, so that nobody can use up another's.
    pub relay_kb_per_second_per_address: u32,
    pub relay_kb_per_second_per_player: u32,
    /// Whether this machine's own hosts and clients are free of the limits on one address.
    pub exempt_loopback: bool,
}

impl Default for DirectoryLimits {
    fn default() -> Self {
        Self {
            servers: 20_000,
            servers_per_address: 64,
            registrations_per_second: 2_000,
            registrations_per_minute_per_address: 240,
            lookups_per_second: 2_000,
            lookups_per_second_per_address: 50,
            lists_per_second: 200,
            lists_per_second_per_address: 10,
            relayed_players: 1_024,
            relayed_players_per_address: 320,
            relay_kb_per_second: 50_000,
            relay_kb_per_second_per_address: 5_000,
            relay_kb_per_second_per_player: 1_000,
            exempt_loopback: true,
        }
    }
}
