//! The directory's datagrams. They share their sockets with QUIC, whose first byte is always 0x40 or more.
//!
//! | first byte | then |
//! | --- | --- |
//! | 1 | The protocol's version, and an id and a [`Message`] in bincode, with any padding |
//! | 2 | The host's id (8 bytes), the client's kind (1), IPv6 address (16) and port (2), and a relayed QUIC packet |
//!
//! The id is a random number that the host or the client chooses, and that every answer repeats. So nobody who is off
//! the path can forge one.

use crate::keys::PublicKey;
use crate::path::Candidate;
use crate::{Code, HostDescription, HostIdentity};
use cinderkeep_engine::internal::message;
use core::net::{IpAddr, Ipv6Addr, SocketAddr};
use serde::{Deserialize, Serialize};

const MESSAGE: u8 = 1;
const RELAYED: u8 = 2;
const VERSION: u8 = 1;
/// The whole answer to a message of another version.
pub(crate) const VERSION_ONLY: [u8; 2] = [MESSAGE, VERSION];
/// A request is padded to the size of a challenge, since an unproved address is sent no more than it has sent.
const MIN_REQUEST_BYTES: usize = 64;
/// QUIC's smallest maximum, which is all that the game uses. With the header it fits IPv6's smallest MTU.
pub(crate) const MAX_RELAYED_BYTES: usize = 1200;
const MAX_DATAGRAM_BYTES: usize = 1232;

/// Proves that its bearer receives at one address, as QUIC's Retry token does.
pub(crate) type Cookie = [u8; 16];
/// Names the host that a probe is for, without giving its code to whoever else has the address.
pub(crate) type ProbeTag = [u8; 8];

/// The two ends of a datagram. A machine with several addresses must answer from the one that was addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FourTuple {
    /// An IPv4 address is never mapped into IPv6.
    pub remote: SocketAddr,
    pub local_ip: Option<IpAddr>,
}

impl From<SocketAddr> for FourTuple {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local_ip: None }
    }
}

/// How a relayed client reaches the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClientKind {
    Quic = 0,
    WebTransport = 1,
    WebSocket = 2,
}

impl ClientKind {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Quic, Self::WebTransport, Self::WebSocket];
}

/// A client of the relay, by the address that it has proved to the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RelayedClient {
    pub address: SocketAddr,
    pub kind: ClientKind,
}

/// Why a directory turns a request down. The text follows "the directory".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("knows no host with this code: the match may have ended, or the code may be mistyped")]
    UnknownCode,
    /// It does not know the code, but its hosts may not all have registered again yet.
    #[error("has only just started; try again in a moment")]
    Starting,
    #[error("is being asked for too many codes; try again in a moment")]
    LookupRate,
    #[error("is being asked for the list too often; try again in a moment")]
    ListRate,
    #[error("is being sent too many registrations")]
    RegistrationRate,
    #[error("has all the servers that it takes")]
    Servers,
    #[error("has all the servers that it takes from one address")]
    AddressServers,
    #[error("relays all the players that it can; try again later")]
    RelayedPlayers,
    #[error("relays all the players that it takes for one address; try again later")]
    AddressRelayedPlayers,
    #[error(
        "sees you on loopback, which a host elsewhere does not accept: use its public name, or name its proxy with --web-proxy"
    )]
    Loopback,
}

impl Refusal {
    pub const ALL: [Self; 10] = [
        Self::UnknownCode,
        Self::Starting,
        Self::LookupRate,
        Self::ListRate,
        Self::RegistrationRate,
        Self::Servers,
        Self::AddressServers,
        Self::RelayedPlayers,
        Self::AddressRelayedPlayers,
        Self::Loopback,
    ];

    /// Its name in metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownCode => "unknown_code",
            Self::Starting => "starting",
            Self::LookupRate => "lookup_rate",
            Self::ListRate => "list_rate",
            Self::RegistrationRate => "registration_rate",
            Self::Servers => "servers",
            Self::AddressServers => "address_servers",
            Self::RelayedPlayers => "relayed_players",
            Self::AddressRelayedPlayers => "address_relayed_players",
            Self::Loopback => "loopback",
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// From a host. It keeps the registration and the NAT's mapping alive, and an unregistered host gets a challenge.
    Heartbeat(HostDescription),
    /// From a host. `proof` is its fingerprint, encrypted from `key` to the directory's with a [`proof_nonce`].
    Register {
        cookie: Cookie,
        key: PublicKey,
        proof: Vec<u8>,
        description: HostDescription,
    },
    /// From a host that stops.
    Unregister,
    /// From a client, with its global IPv6 addresses. Without a valid cookie it gets a challenge.
    Lookup {
        cookie: Cookie,
        code: Code,
        addresses: Vec<SocketAddr>,
    },
    /// From a client. After `Relaying`, the QUIC packets that it sends to the directory go to the host.
    RequestRelay {
        cookie: Cookie,
        code: Code,
    },

    Challenge {
        cookie: Cookie,
        key: PublicKey,
    },
    Refused(Refusal),
    Registered,
    Found {
        host: HostIdentity,
        candidates: Vec<Candidate>,
    },
    Relaying,
    /// To a host, which sends a `Punch` with the id `client` to each address.
    Introduce {
        client: u64,
        addresses: Vec<SocketAddr>,
    },

    /// From a host to a client. It opens the host's NAT, and if it arrives it shows an address to probe.
    Punch,
    /// From a client to each candidate.
    Probe(ProbeTag),
    ProbeReply,
}

impl Message {
    pub fn encode(&self, id: u64) -> Vec<u8> {
        let body = message::encode(&(id, self)).expect("every list and text in a message is limited");
        let mut bytes = [&VERSION_ONLY[..], &body].concat();
        if matches!(self, Self::Heartbeat(_) | Self::Lookup { .. } | Self::RequestRelay { .. }) {
            bytes.resize(bytes.len().max(MIN_REQUEST_BYTES), 0);
        }
        bytes
    }
}

pub(crate) fn proof_nonce(cookie: Cookie, id: u64) -> [u8; 24] {
    let mut nonce = [0; 24];
    nonce.copy_from_slice(&[&cookie[..], &id.to_be_bytes()].concat());
    nonce
}

pub(crate) fn probe_tag(code: Code, id: u64) -> ProbeTag {
    crate::keys::hash(&[b"cinderkeep probe", code.as_bytes(), &id.to_be_bytes()])
}

pub(crate) enum Datagram<'a> {
    Message { id: u64, message: Message },
    Relayed { id: u64, client: RelayedClient, packet: &'a [u8] },
    OtherVersion,
}

/// Whether a datagram is QUIC's and not the directory's. It holds only for endpoints that do not grease the fixed bit.
pub fn is_quic(datagram: &[u8]) -> bool {
    datagram.first().is_some_and(|&first| first >= 0x40)
}

pub(crate) fn decode(datagram: &[u8]) -> Option<Datagram<'_>> {
    match datagram {
        _ if datagram.len() > MAX_DATAGRAM_BYTES => None,
        [MESSAGE, VERSION, body @ ..] => {
            message::decode_start(body).map(|((id, message), _padding)| Datagram::Message { id, message })
        }
        [MESSAGE, _, ..] => Some(Datagram::OtherVersion),
        [RELAYED, rest @ ..] => {
            let (id, rest) = rest.split_first_chunk()?;
            let (&kind, rest) = rest.split_first()?;
            let (ip, rest) = rest.split_first_chunk::<16>()?;
            let (port, packet) = rest.split_first_chunk()?;
            let address = SocketAddr::new(Ipv6Addr::from(*ip).to_canonical(), u16::from_be_bytes(*port));
            let client = RelayedClient { address, kind: *ClientKind::ALL.get(usize::from(kind))? };
            is_quic(packet).then(|| Datagram::Relayed { id: u64::from_be_bytes(*id), client, packet })
        }
        _ => None,
    }
}

/// With IPv4 mapped into IPv6.
pub fn to_ipv6(ip: IpAddr) -> Ipv6Addr {
    match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    }
}

/// Replaces the contents of `datagram`.
pub(crate) fn encode_relayed(datagram: &mut Vec<u8>, id: u64, client: RelayedClient, packet: &[u8]) {
    let ip = to_ipv6(client.address.ip());
    let (id, port) = (id.to_be_bytes(), client.address.port().to_be_bytes());
    datagram.clear();
    for part in [&[RELAYED][..], &id, &[client.kind as u8], &ip.octets(), &port, packet] {
        datagram.extend_from_slice(part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Listing;

    #[test]
    fn the_largest_registration_and_the_largest_relayed_packet_fit_a_datagram() {
        let text = || "é".repeat(1_000);
        let (players, seats) = (u32::MAX, u32::MAX);
        let listing = Listing {
            name: text(),
            build: text(),
            map: text(),
            room: text(),
            modes: vec![text(); 99],
            players,
            seats,
            ..Default::default()
        };
        let addresses = ["[2001:db8::1]:65535", "192.0.2.1:65535"].map(|it| it.parse().unwrap()).repeat(99);
        let description =
            HostDescription { addresses, mapped_port: Some(65535), is_listed: true, listing }.sanitised();
        let register =
            Message::Register { cookie: [255; 16], key: [255; 32], proof: vec![255; 48], description };
        assert!(
            matches!(decode(&register.encode(u64::MAX)), Some(Datagram::Message { message, .. }) if message == register)
        );

        let sent = RelayedClient { address: "192.0.2.1:9".parse().unwrap(), kind: ClientKind::WebSocket };
        let mut datagram = Vec::new();
        encode_relayed(&mut datagram, 7, sent, &[0x40; MAX_RELAYED_BYTES]);
        assert!(
            matches!(decode(&datagram), Some(Datagram::Relayed { id: 7, client, packet }) if client == sent && packet.len() == 1200)
        );
    }
}
