//! The addresses that one ban covers.

use cinderkeep_quic::address::{AddressError, AddressHost, ParsedAddress};
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::net::IpAddr;
use std::{fmt, str::FromStr};

/// A household or a phone gets a whole /64, and picks any address in it.
const IPV6_HOUSEHOLD_BITS: u8 = 64;
/// The length of the prefix under which IPv6 carries IPv4.
const MAPPED_BITS: u8 = 96;

/// An address or a CIDR range. Every spelling of one gives the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct IpRange(IpNet);

impl IpRange {
    /// Every address that a player at `address` can take without changing networks.
    pub fn of_player(address: IpAddr) -> Self {
        let address = address.to_canonical();
        let household = Self::around(address, IPV6_HOUSEHOLD_BITS).filter(|_| !address.is_loopback());
        household.unwrap_or(Self(address.into()))
    }

    /// `None` if the address has fewer bits.
    pub(super) fn around(address: IpAddr, bits: u8) -> Option<Self> {
        Some(Self(IpNet::new(address, bits).ok()?.trunc()))
    }

    pub(super) fn bits(self) -> u8 {
        self.0.prefix_len()
    }

    pub fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }

    /// Whether it covers a player at `address`, and no more than a ban of that player would.
    pub fn is_only_player_at(self, address: IpAddr) -> bool {
        self.contains(address) && self.bits() >= Self::of_player(address).bits()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0.contains(&other.0) || other.0.contains(&self.0)
    }
}

impl FromStr for IpRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            // The log shows addresses with their ports, and people paste them, so a port is ignored.
            let parsed: ParsedAddress = text.parse()?;
            let AddressHost::Ip(written) = parsed.host else { return Err(AddressError::NotIp) };
            let address = written.to_canonical();
            let Some(bits) = parsed.prefix_length else { return Ok(Self(address.into())) };
            let bits = if address == written { Some(bits) } else { bits.checked_sub(MAPPED_BITS) };
            bits.and_then(|bits| Self::around(address, bits)).ok_or(AddressError::Path)
        };
        parse().map_err(|cause| {
            format!(
                "{text:?} is no address or range, such as 203.0.113.7, 203.0.113.0/24 or 2001:db8::/48: {cause}"
            )
        })
    }
}

impl fmt::Display for IpRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bits() == self.0.max_prefix_len() {
            true => self.0.addr().fmt(formatter),
            false => self.0.fmt(formatter),
        }
    }
}

impl TryFrom<String> for IpRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<IpRange> for String {
    fn from(range: IpRange) -> Self {
        range.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_range_has_one_text() {
        for (typed, text) in [
            (" 203.0.113.7 ", "203.0.113.7"),
            ("203.0.113.7/32", "203.0.113.7"),
            ("203.0.113.7:50000", "203.0.113.7"),
            ("203.0.113.7/24", "203.0.113.0/24"),
            ("[::ffff:203.0.113.7]:9", "203.0.113.7"),
            ("::ffff:203.0.113.7/120", "203.0.113.0/24"),
            ("“udp://203.0.113.7:50000/”", "203.0.113.7"),
            ("２０３．０．１１３．０／２４\u{200e}", "203.0.113.0/24"),
            ("[fe80::1%absent9]", "fe80::1"),
            ("2001:db8::1:7777", "2001:db8::1:7777"),
            ("2001:DB8:0::1", "2001:db8::1"),
            ("2001:db8:1:2::1/48", "2001:db8:1::/48"),
        ] {
            assert_eq!(typed.parse::<IpRange>().unwrap().to_string(), text);
        }
        for typed in [
            "",
            "Ada",
            "localhost",
            "*",
            "udp://203.0.113.7/8",
            "203.0.113",
            "203.0.113.07",
            "203.0.113.7/33",
            "::/129",
            "::ffff:1.2.3.4/24",
        ] {
            assert!(typed.parse::<IpRange>().is_err(), "{typed:?}");
        }
    }

    #[test]
    fn a_player_is_one_ipv4_address_or_an_ipv6_household() {
        for (address, range) in [
            ("::ffff:203.0.113.7", "203.0.113.7"),
            ("2001:db8:1:2:3::4", "2001:db8:1:2::/64"),
            ("::1", "::1"),
        ] {
            assert_eq!(IpRange::of_player(address.parse().unwrap()).to_string(), range);
        }
    }
}
