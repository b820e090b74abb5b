//! Who sent a request, and whether it has crossed the internet in the clear.

use crate::wire::{canonical, is_private_host};
use cinderkeep_session::is_private;
use hyper::http::uri::{Authority, Scheme};
use hyper::{HeaderMap, Uri};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

const FORWARDED_FOR: &str = "x-forwarded-for";
const FORWARDED_PROTO: &str = "x-forwarded-proto";
/// The longest name in DNS, and a port. A list of servers repeats it in every link.
const MAX_HOST_BYTES: usize = 260;

/// What is known of a TCP connection.
#[derive(Clone, Copy)]
pub(super) struct TcpInfo {
    pub remote: SocketAddr,
    pub local: SocketAddr,
    pub is_tls: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Peer {
    /// Behind a named proxy it is the address that the proxy gave, with the port of the proxy's connection.
    pub address: SocketAddr,
    /// Whether the request says that it came through a proxy, named or not.
    pub is_forwarded: bool,
    /// Whether anything sent here could be read on the internet.
    pub is_exposed: bool,
    /// Whether the client used HTTPS, as far as a proxy says.
    is_https: bool,
    /// The server's name in the request.
    pub host: Option<Authority>,
}

impl Peer {
    pub fn of(tcp: TcpInfo, headers: &HeaderMap, proxies: &[IpAddr]) -> Self {
        // As bytes, or a client could spoil the whole header, with the address that its proxy appends.
        let items = |name: &'static str| {
            let items = headers.get_all(name).iter().flat_map(|it| it.as_bytes().split(|&byte| byte == b','));
            items.map(|it| str::from_utf8(it).unwrap_or_default().trim())
        };
        // Each proxy appends the address that it saw. What stands before that is the client's own claim.
        let mut forwarded = items(FORWARDED_FOR).rev().map(str::parse::<IpAddr>);
        let mut ip = tcp.remote.ip();
        while proxies.contains(&ip)
            && let Some(Ok(next)) = forwarded.next()
        {
            ip = next.to_canonical();
        }
        let host = items("host").next().filter(|it| it.len() <= MAX_HOST_BYTES && !it.contains('@'));
        let host = host.and_then(|it| it.parse::<Authority>().ok());
        let origin = items("origin").next().and_then(|it| it.parse::<Uri>().ok());
        let is_forwarded = headers.contains_key(FORWARDED_FOR);
        // A proxy, Docker or a router may hide a public client behind a private address. The name that it used shows it.
        let is_public = |name: Option<&str>| !is_private(ip) || name.is_some_and(|it| !is_private_host(it));
        let has_plain_start = match (&origin, items(FORWARDED_PROTO).next_back()) {
            // A WebSocket names its page, and a browser gives a page on HTTPS no plain one.
            (Some(page), _) => page.scheme() != Some(&Scheme::HTTPS) && is_public(page.host()),
            (None, Some(scheme)) => {
                !scheme.eq_ignore_ascii_case("https") && is_public(host.as_ref().map(Authority::host))
            }
            // It may come from a proxy that has TLS and does not say so, which a redirect would send round in circles.
            (None, None) if is_forwarded || tcp.remote.ip().is_loopback() => false,
            (None, None) => is_public(host.as_ref().map(Authority::host)),
        };
        let is_exposed = !tcp.is_tls && (has_plain_start || !is_private(tcp.remote.ip()));
        let is_https = tcp.is_tls
            || items(FORWARDED_PROTO).next_back().is_some_and(|it| it.eq_ignore_ascii_case("https"));
        Self { address: SocketAddr::new(ip, tcp.remote.port()), is_forwarded, is_exposed, is_https, host }
    }

    /// The server's URL as this client knows it.
    pub fn base_url(&self, tcp: TcpInfo) -> String {
        let host = self.host.as_ref().map_or_else(|| canonical(tcp.local).to_string(), Authority::to_string);
        format!("{}://{host}/", if self.is_https { "https" } else { "http" })
    }
}

/// The address whose limits a TCP client uses. Loopback is not exempt here, since it may be a proxy that nobody has
/// named, with the whole internet behind it.
pub(super) fn charged_address(ip: IpAddr) -> IpAddr {
    if ip.is_loopback() { Ipv4Addr::UNSPECIFIED.into() } else { ip }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROXY: &str = "10.0.0.1";

    fn peer(remote: &str, is_tls: bool, headers: &[(&str, &str)]) -> Peer {
        let remote = SocketAddr::new(remote.parse().unwrap(), 9);
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.as_bytes().try_into().unwrap()));
        Peer::of(TcpInfo { remote, local: remote, is_tls }, &headers.collect(), &[PROXY.parse().unwrap()])
    }

    #[test]
    fn only_what_a_named_proxy_has_appended_is_believed() {
        for (remote, forwarded, expected) in [
            ("10.0.0.2", &["203.0.113.5"][..], "10.0.0.2"),
            ("127.0.0.1", &["203.0.113.5"], "127.0.0.1"),
            (PROXY, &["127.0.0.1, 203.0.113.5"], "203.0.113.5"),
            (PROXY, &["127.0.0.1", "::ffff:203.0.113.5, 10.0.0.1"], "203.0.113.5"),
            (PROXY, &["203.0.113.5, nonsense"], PROXY),
            (PROXY, &["é, 203.0.113.5"], "203.0.113.5"),
            (PROXY, &[], PROXY),
        ] {
            let headers: Vec<_> = forwarded.iter().map(|it| (FORWARDED_FOR, *it)).collect();
            assert_eq!(peer(remote, false, &headers).address.ip().to_string(), expected, "{forwarded:?}");
        }
    }

    #[test]
    fn a_name_longer_than_dns_allows_is_not_repeated() {
        let has_host = |length| peer("10.0.0.2", false, &[("host", &"a".repeat(length))]).host.is_some();
        assert_eq!([has_host(260), has_host(261)], [true, false]);
    }

    #[test]
    fn a_request_is_exposed_if_any_part_of_its_path_is_public_and_plain() {
        let from_outside = (FORWARDED_FOR, "203.0.113.5");
        for (remote, is_tls, headers, is_exposed) in [
            ("192.168.1.9", false, &[("host", "192.168.1.5:7777")][..], false),
            ("fe80::1", false, &[("host", "keep.local")], false),
            ("203.0.113.5", true, &[], false),
            ("203.0.113.5", false, &[], true),
            ("2001:db8::5", false, &[(FORWARDED_PROTO, "https")], true),
            ("172.17.0.1", false, &[("host", "[2001:db8::1]:7777")], true),
            (PROXY, false, &[from_outside, (FORWARDED_PROTO, "https"), ("host", "203.0.113.1")], false),
            (PROXY, false, &[from_outside, (FORWARDED_PROTO, "http")], true),
            ("172.17.0.1", false, &[("host", "keep.example:7777")], true),
            ("127.0.0.1", false, &[("host", "keep.example")], false),
            ("127.0.0.1", false, &[("origin", "https://keep.example")], false),
            ("127.0.0.1", false, &[("origin", "http://keep.example")], true),
            (PROXY, false, &[from_outside, ("origin", "http://keep")], true),
            ("192.168.1.9", false, &[("origin", "http://Keep.LAN:7777")], false),
        ] {
            assert_eq!(peer(remote, is_tls, headers).is_exposed, is_exposed, "{remote} {headers:?}");
        }
    }
}
