//! Reads addresses as people and system tools write them. Every flag, field and file that takes one comes here.

mod error;
mod extract;
mod link;
mod server;
#[cfg(test)]
mod tests;

pub use cinderkeep_session::DEFAULT_PORT;
pub use error::{AddressError, MAX_ADDRESS_BYTES};
pub use link::{DEFAULT_DIRECTORY_PORT, DirectoryUrl, InviteLink, JoinTarget, is_same_server};
pub use server::ServerAddress;

use error::MAX_NAME_BYTES;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::str::FromStr;

/// What a text says of an address. Each use decides what a missing port or a prefix length means.
#[derive(Clone, Debug, PartialEq)]
pub struct ParsedAddress {
    /// An IP address or a name.
    pub host: AddressHost,
    /// It may be 0.
    pub port: Option<u16>,
    /// The 24 of `192.168.1.5/24`.
    pub prefix_length: Option<u8>,
    /// An interface's name or index.
    zone: Option<String>,
}

/// The part of an address before its port.
#[derive(Clone, Debug, PartialEq)]
pub enum AddressHost {
    /// As written, so IPv4 may be mapped into IPv6.
    Ip(IpAddr),
    /// In lower case, with no dot at its end.
    Name(String),
}

impl ParsedAddress {
    /// The socket address of an IP address or of `localhost`, with `default_port` unless it has a port.
    ///
    /// # Errors
    /// For another name, a range, an unknown zone, or no port at all.
    pub fn socket_address(&self, default_port: Option<u16>) -> Result<SocketAddr, AddressError> {
        let ip = match &self.host {
            AddressHost::Ip(ip) if self.prefix_length.is_some_and(|bits| is_network(*ip, bits)) => {
                return Err(AddressError::Range);
            }
            AddressHost::Ip(ip) => ip.to_canonical(),
            AddressHost::Name(name) if name == "localhost" => Ipv4Addr::LOCALHOST.into(),
            AddressHost::Name(_) => return Err(AddressError::NotIp),
        };
        let port = self.port.or(default_port).ok_or(AddressError::NoPort)?;
        Ok(match (ip, &self.zone) {
            // Tools also print zones on addresses that need none.
            (IpAddr::V6(ip), Some(zone)) if ip.is_unicast_link_local() => {
                SocketAddrV6::new(ip, port, 0, interface_index(zone)?).into()
            }
            _ => SocketAddr::new(ip, port),
        })
    }
}

impl FromStr for ParsedAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        if text.len() > MAX_ADDRESS_BYTES {
            return Err(AddressError::TooLong);
        }
        let text = extract::normalize(text);
        let (word, port_word) = extract::address_and_port(&text)?;
        let (is_url, word) = word.split_once("://").map_or((false, word), |(_, rest)| (true, rest));
        let word = word.trim_end_matches('/');
        let (word, after_slash) = split_optional(word, '/');
        let (prefix, port_after_prefix) = after_slash.map(|it| split_optional(it, ':')).unzip();
        let (host, zone, port) = split_host(word)?;
        let host = parse_host(host, port.is_some())?;
        let ports: Vec<_> = [port, port_after_prefix.flatten(), port_word].into_iter().flatten().collect();
        let prefix_length = match (prefix, &host) {
            (None, _) => None,
            (Some(prefix), AddressHost::Ip(ip)) if !is_url => {
                Some(prefix.parse().ok().filter(|&it| it <= bits_of(*ip)).ok_or(AddressError::Path)?)
            }
            _ => return Err(AddressError::Path),
        };
        let port = match ports[..] {
            [] => None,
            [port] => Some(port.parse().map_err(|_| AddressError::Port)?),
            _ => return Err(AddressError::TwoPorts),
        };
        if zone.is_some() && matches!(host, AddressHost::Name(_)) {
            return Err(AddressError::Character('%'));
        }
        // A URL writes the percent sign as %25 (RFC 6874).
        let zone =
            zone.map(|zone| zone.strip_prefix("25").filter(|it| is_url && !it.is_empty()).unwrap_or(zone));
        Ok(Self { host, port, prefix_length, zone: zone.map(Into::into) })
    }
}

fn split_optional(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Into host, zone and port.
fn split_host(word: &str) -> Result<(&str, Option<&str>, Option<&str>), AddressError> {
    let is_ipv6 = |text: &str| text.parse::<Ipv6Addr>().is_ok();
    if let Some(rest) = word.strip_prefix('[') {
        let (inside, after) = rest.split_once(']').ok_or(AddressError::Ipv6)?;
        let ((host, zone), (after, port)) = (split_optional(inside, '%'), split_optional(after, ':'));
        // `ss` puts the zone after the bracket.
        let outer_zone = after.strip_prefix('%');
        let is_valid = is_ipv6(host) && (after.is_empty() || outer_zone.is_some() && zone.is_none());
        return if is_valid { Ok((host, zone.or(outer_zone), port)) } else { Err(AddressError::Ipv6) };
    }
    if let Some((host, rest)) = word.split_once('%') {
        let (zone, port) = split_optional(rest, ':');
        return Ok((host, Some(zone), port));
    }
    Ok(match word.rsplit_once(':') {
        // Where the last group could be part of the address, it is.
        Some((host, port)) if !is_ipv6(word) => (host, None, Some(port)),
        _ => (word, None, None),
    })
}

fn parse_host(text: &str, has_port: bool) -> Result<AddressHost, AddressError> {
    let text = text.strip_suffix('.').unwrap_or(text);
    if let Ok(ip) = text.parse() {
        return Ok(AddressHost::Ip(ip));
    }
    // How `ss` prints a socket that listens everywhere.
    if text == "*" && has_port {
        return Ok(AddressHost::Ip(Ipv6Addr::UNSPECIFIED.into()));
    }
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = |part: &str| part.len() > 1 && part.starts_with('0');
    let stray = text.chars().find(|&it| !it.is_ascii_alphanumeric() && !"-._".contains(it));
    Err(match stray {
        _ if text.contains(':') => AddressError::Ipv6,
        Some(character) => AddressError::Character(character),
        None if text.is_empty() => AddressError::NoHost,
        // The system's resolver would take 192.168.1 for 192.168.0.1, and 010 for 8.
        None if text.split('.').all(is_number) => match text.split('.').any(is_padded) {
            true => AddressError::LeadingZero,
            false => AddressError::Ipv4,
        },
        None if text.len() > MAX_NAME_BYTES || text.split('.').any(str::is_empty) => AddressError::Name,
        None => return Ok(AddressHost::Name(text.to_ascii_lowercase())),
    })
}

fn bits_of(ip: IpAddr) -> u8 {
    if ip.is_ipv4() { 32 } else { 128 }
}

/// Whether `ip` is the network's own address. Networks of one or two addresses have none (RFC 3021).
fn is_network(ip: IpAddr, prefix_length: u8) -> bool {
    let zeros = match ip {
        IpAddr::V4(ip) => ip.to_bits().trailing_zeros(),
        IpAddr::V6(ip) => ip.to_bits().trailing_zeros(),
    };
    let host_bits = bits_of(ip).saturating_sub(prefix_length);
    host_bits > 1 && zeros >= host_bits.into()
}

fn interface_index(zone: &str) -> Result<u32, AddressError> {
    let by_name = || if_addrs::get_if_addrs().ok()?.into_iter().find(|it| it.name == zone)?.index;
    zone.parse().ok().or_else(by_name).ok_or_else(|| AddressError::Zone(zone.into()))
}
