//! The address of a server to join.

use super::{AddressError, AddressHost, DEFAULT_PORT, ParsedAddress};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::{fmt, io, str::FromStr};

/// Its text is the same however it was typed, and is the key among known servers.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerAddress {
    /// An IP address.
    Numeric(SocketAddr),
    /// A name to look up.
    Named {
        /// In lower case.
        host: String,
        /// Never 0.
        port: u16,
    },
}

impl ServerAddress {
    /// What to add to a failure to connect, if the end of an IPv6 address may have been meant as a port.
    pub(crate) fn port_hint(&self) -> String {
        let Self::Numeric(SocketAddr::V6(address)) = self else { return String::new() };
        let text = address.ip().to_string();
        let is_port =
            |group: &str| address.port() == DEFAULT_PORT && group.parse().is_ok_and(|it: u16| it >= 1024);
        match text.rsplit_once(':') {
            Some((host, port)) if is_port(port) && host.parse::<Ipv6Addr>().is_ok() => {
                format!("; if {port} is the port, write [{host}]:{port}")
            }
            _ => String::new(),
        }
    }

    pub(crate) async fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        match self {
            // What a server prints when it listens everywhere means this machine.
            Self::Numeric(address) if address.ip().is_unspecified() => {
                let ipv6 = address.is_ipv6().then_some(IpAddr::from(Ipv6Addr::LOCALHOST));
                let hosts = ipv6.into_iter().chain([Ipv4Addr::LOCALHOST.into()]);
                Ok(hosts.map(|host| SocketAddr::new(host, address.port())).collect())
            }
            Self::Numeric(address) => Ok(vec![*address]),
            Self::Named { host, port } => {
                Ok(alternate_families(tokio::net::lookup_host((host.as_str(), *port)).await?.collect()))
            }
        }
    }
}

/// Keeps the resolver's first choice, but lets no broken family use up the time for connecting.
fn alternate_families(addresses: Vec<SocketAddr>) -> Vec<SocketAddr> {
    let ipv6_first = addresses.first().is_some_and(SocketAddr::is_ipv6);
    let (preferred, others): (Vec<_>, Vec<_>) =
        addresses.into_iter().partition(|it| it.is_ipv6() == ipv6_first);
    let pairs = (0..preferred.len().max(others.len())).map(|index| [preferred.get(index), others.get(index)]);
    pairs.flatten().flatten().copied().collect()
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let parsed: ParsedAddress = text.parse()?;
        match (&parsed.host, parsed.port.unwrap_or(DEFAULT_PORT)) {
            (_, 0) => Err(AddressError::Port),
            (AddressHost::Name(host), port) => Ok(Self::Named { host: host.clone(), port }),
            (AddressHost::Ip(_), port) => parsed.socket_address(Some(port)).map(Self::Numeric),
        }
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(address) => address.fmt(formatter),
            Self::Named { host, port } => write!(formatter, "{host}:{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_address_that_seems_to_end_in_a_port_gets_a_hint() {
        let hint = |text: &str| text.parse::<ServerAddress>().unwrap().port_hint();
        assert_eq!(hint("::1:7777"), "; if 7777 is the port, write [::1]:7777");
        assert_eq!(["2001:db8::7777", "::1:a", "[::1:7777]:9", "keep"].map(hint), [""; 4]);
    }

    #[test]
    fn the_second_try_is_in_the_other_family() {
        let [a, b, c, d] = ["[::1]:1", "[::1]:2", "[::1]:3", "127.0.0.1:4"].map(|it| it.parse().unwrap());
        assert_eq!(alternate_families(vec![a, b, c, d]), [a, d, b, c]);
    }
}
