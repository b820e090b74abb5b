//! A socket's own addresses, and IPv4 on a socket that takes both families.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// With IPv4 not mapped into IPv6, and without a scope.
pub(crate) fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// `address` as a socket that is bound to `local` must be given it.
pub(crate) fn in_family_of(local: SocketAddr, address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(v4) if local.is_ipv6() => SocketAddr::new(v4.ip().to_ipv6_mapped().into(), v4.port()),
        _ => address,
    }
}

/// For a server on this machine, no port is opened to other machines.
pub(crate) fn client_bind_ip(server: IpAddr) -> IpAddr {
    match (server, server.is_loopback()) {
        (IpAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
        (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
        (IpAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
        (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

/// The addresses at which other machines may reach a socket that is bound to `local`.
pub(crate) fn own_addresses(local: SocketAddr) -> Vec<SocketAddr> {
    if !local.ip().is_unspecified() {
        return vec![local];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|it| {
        !it.is_loopback() && !it.is_link_local() && it.oper_status != if_addrs::IfOperStatus::Down
    });
    let reachable = usable.map(|it| it.ip()).filter(|ip| ip.is_ipv4() || local.is_ipv6());
    reachable.map(|ip| SocketAddr::new(ip, local.port())).collect()
}
