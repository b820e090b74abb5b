//! Lets a directory's protocol share a socket with QUIC.

use cinderkeep_directory::{ClientKind, FourTuple, RelayedClient, to_ipv6};
use std::net::{SocketAddr, SocketAddrV6};
use std::time::Duration;

/// Sees every datagram before QUIC does. Several threads may call it at once.
pub(crate) trait Interceptor: Send + Sync {
    fn receive<'a>(&self, from: FourTuple, datagram: &'a [u8], now: Duration) -> Intercepted<'a>;

    /// Sends QUIC's answer to a packet that was [`Intercepted::Relayed`].
    fn relay(&self, _client: RelayedClient, _packet: &[u8]) {}
}

/// What QUIC gets of a datagram.
pub(crate) enum Intercepted<'a> {
    Nothing,
    Everything,
    Relayed(RelayedClient, &'a [u8]),
}

/// QUIC knows a relayed client by its real address, with a scope that no interface has. So bans and limits need not
/// know of the relay, and QUIC still takes the relay and a direct path for two paths.
pub(super) fn address_for_quic(client: RelayedClient) -> SocketAddr {
    let ip = to_ipv6(client.address.ip());
    SocketAddrV6::new(ip, client.address.port(), 0, u32::MAX - client.kind as u32).into()
}

/// Undoes [`address_for_quic`]. It is `None` for any other address.
pub(crate) fn relayed_client(address: SocketAddr) -> Option<RelayedClient> {
    let SocketAddr::V6(scoped) = address else { return None };
    let kind = *ClientKind::ALL.get((u32::MAX - scoped.scope_id()) as usize)?;
    Some(RelayedClient { address: crate::wire::canonical(address), kind })
}
