//! `HOST[:PORT]`, as a player types it.

use crate::DEFAULT_PORT;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::{fmt, io, str::FromStr};

const MAX_NAME_BYTES: usize = 253;

/// Its text is the same however it was typed, and is the key among known servers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ServerAddress {
    Numeric(SocketAddr),
    Named { host: String, port: u16 },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum AddressError {
    #[error("write HOST or HOST:PORT, with an IPv6 host in brackets")]
    Host,
    #[error("the port must be a number from 1 to 65535")]
    Port,
}

impl ServerAddress {
    pub async fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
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
        let text = text.trim();
        if let Ok(bare) = text.parse::<Ipv6Addr>() {
            return Ok(Self::Numeric((bare, DEFAULT_PORT).into()));
        }
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, port.parse().ok().filter(|&port| port != 0)),
            _ => (text, Some(DEFAULT_PORT)),
        };
        let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
        if let Ok(mut address) = format!("{host}:0").parse::<SocketAddr>() {
            address.set_port(port.ok_or(AddressError::Port)?);
            Ok(Self::Numeric(address))
        } else if (1..=MAX_NAME_BYTES).contains(&host.len()) && host.bytes().all(in_name) {
            Ok(Self::Named { host: host.to_ascii_lowercase(), port: port.ok_or(AddressError::Port)? })
        } else {
            Err(AddressError::Host)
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
    fn every_spelling_of_an_address_has_one_text() {
        for (typed, text) in [
            (" Keep.Example ", "keep.example:7777"),
            ("keep.example:9", "keep.example:9"),
            ("127.0.0.1", "127.0.0.1:7777"),
            ("127.0.0.1:65535", "127.0.0.1:65535"),
            ("::1", "[::1]:7777"),
            ("[0:0::1]", "[::1]:7777"),
            ("[::1]:9", "[::1]:9"),
            ("[FE80::1%2]:9", "[fe80::1%2]:9"),
        ] {
            assert_eq!(typed.parse::<ServerAddress>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_mistyped_address_says_which_part_is_wrong() {
        for typed in ["", ":7777", "[::1", "[keep]", "a b", "quic://keep:1", "a:b:7", "ké"] {
            assert_eq!(typed.parse::<ServerAddress>(), Err(AddressError::Host), "{typed:?}");
        }
        for typed in ["keep:", "keep:0", "keep:65536", "127.0.0.1:x", "[::1]:-1"] {
            assert_eq!(typed.parse::<ServerAddress>(), Err(AddressError::Port), "{typed:?}");
        }
    }

    #[test]
    fn the_second_try_is_in_the_other_family() {
        let [a, b, c, d] = ["[::1]:1", "[::1]:2", "[::1]:3", "127.0.0.1:4"].map(|it| it.parse().unwrap());
        assert_eq!(alternate_families(vec![a, b, c, d]), [a, d, b, c]);
    }
}
