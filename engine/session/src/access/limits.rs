//! What an operator allows.

/// Limits on what clients may use. The defaults let 256 people play from one address.
///
/// An address is an IPv4 address or an IPv6 /64. Start from the default and set what should differ;
/// each number is meant to be at least 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Players and spectators in all rooms, with those who are joining.
    pub connections: u32,
    /// The same, from one address, with the seats that are held for it.
    pub connections_per_address: u32,
    /// Handshakes by one address, for any purpose. Ten seconds' worth may come at once.
    pub new_connections_per_second: u32,
    /// Joins and reconnections by one address, since each starts a client's own limits afresh.
    /// Ten minutes' worth may come at once.
    pub joins_per_minute: u32,
    /// Status queries by one address. Ten seconds' worth may come at once.
    pub queries_per_second: u32,
    /// From one address. Beyond it the address may try no password. A minute's worth may come at once.
    pub wrong_passwords_per_minute: u32,
    /// From one address. Beyond it the address cannot administer. A minute's worth may come at once.
    pub wrong_secrets_per_minute: u32,
    /// Attachments, such as maps, that one address asks for. An hour's worth may come at once.
    pub download_mb_per_hour: u32,
    /// From one client, a started KiB counting as one. Two seconds' worth may come at once.
    pub packets_per_second: u32,
    /// From a client's first packet to the end of its hello or query.
    pub handshake_seconds: u32,
    /// How long a client may keep its connection alive without sending the game anything.
    pub idle_seconds: u32,
    /// Whether this machine's own clients are free of the limits on one address.
    pub exempt_loopback: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 2048,
            connections_per_address: 320,
            new_connections_per_second: 50,
            joins_per_minute: 60,
            queries_per_second: 20,
            wrong_passwords_per_minute: 20,
            wrong_secrets_per_minute: 5,
            download_mb_per_hour: 2048,
            // About eight times what a client sends at the highest tick rate.
            packets_per_second: 1000,
            handshake_seconds: 5,
            idle_seconds: 60,
            exempt_loopback: true,
        }
    }
}
