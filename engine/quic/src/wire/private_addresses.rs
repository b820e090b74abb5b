//! The addresses and names that may be served over plain HTTP.

use std::net::IpAddr;

const PRIVATE_DOMAINS: [&str; 7] =
    [".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"];

pub(crate) fn is_private_host(host: &str) -> bool {
    let name = host.trim_end_matches('.').to_ascii_lowercase();
    match name.trim_matches(['[', ']']).parse() {
        Ok(ip) => is_private(ip),
        Err(_) => !name.contains('.') || PRIVATE_DOMAINS.iter().any(|it| name.ends_with(it)),
    }
}

/// Loopback, and the addresses that the internet does not route.
pub(crate) fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}
