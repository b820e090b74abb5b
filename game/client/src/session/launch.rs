//! The three ways into a match: alone, as its host, or on someone's server.

use crate::background;
use crate::connection::{Connection, Hosting, OwnServer};
use anyhow::Result;
use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
use cinderkeep_host::lan::Announcement;
use cinderkeep_host::recording::RecordingMonitor;
use cinderkeep_host::router::PortMapping;
use cinderkeep_host::{HostError, HostPlan, MatchSettings, data_dir, fresh_seed};
use cinderkeep_quic::internal::Destination;
use cinderkeep_quic::{ConnectOptions, Identity, Listener, Remote, Trust};
use cinderkeep_sim::Cinderkeep;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

/// Where the match's authority runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// In this process, with no socket.
    Solo,
    /// In this process, which listens for others.
    Host(Listen),
    /// At `HOST[:PORT]`.
    Join(String),
    /// In this process, and shown between two clients.
    Sandbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// On this port of every IPv4 and IPv6 address.
    Everywhere(u16),
    At(SocketAddr),
}

/// What the flags and the menu say about the next match.
pub struct Launch {
    pub name: String,
    /// Its password is also the one to join others' matches with.
    pub own_match: MatchSettings,
    /// Whether to join without a seat.
    pub spectate: bool,
    pub destination: Destination,
    /// Whether a host announces its match on the local network.
    pub lan: bool,
    /// Whether a host asks the router to open its port.
    pub upnp: bool,
    pub link: Option<LinkProfile>,
    pub data_dir: Option<PathBuf>,
    /// Tells whether the recording of an own match has stopped.
    pub recordings: RecordingMonitor,
}

impl Launch {
    pub fn solo(&self) -> Result<Connection> {
        let server = self.own_match.start_monitored(&self.recordings)?;
        let mut sandbox = Box::new(Sandbox::new(server, fresh_seed()));
        let seat = sandbox.join(self.request_as(&self.name), self.link.unwrap_or_default());
        Ok(Connection::Solo { sandbox: sandbox.into(), seat, has_link: self.link.is_some() })
    }

    pub fn host(&self, listen: Listen) -> Result<Connection> {
        let plan = HostPlan::single(&format!("{}'s match", self.name), self.own_match.clone());
        let (rooms, host) = plan.start_monitored(&self.recordings)?;
        let identity = Identity::load_or_create(&data_dir(self.data_dir.clone())?)?;
        let (listener, address) = match listen {
            Listen::Everywhere(port) => (Listener::bind_everywhere(port, &identity)?, None),
            Listen::At(address) => (Listener::bind(address, &identity)?, Some(address)),
        };
        let fingerprint = identity.fingerprint();
        let lag_compensation = host.control().status().rooms.iter().any(|room| room.lag_compensation);
        let bound = listener.local_addr();
        let hosted = listener.spawn_rooms(rooms)?;
        let mapping = self.upnp.then(|| PortMapping::request(bound));
        let router = mapping.as_ref().map(PortMapping::progress);
        let own_server = OwnServer {
            _announcement: self.lan.then(|| Announcement::start(bound)).flatten(),
            _mapping: mapping,
            _hosted: hosted,
            hosting: Hosting { address: bound, fingerprint, lag_compensation, router },
        };
        let own_address = own_address(address, bound.port()).to_string();
        let remote = self.connect(own_address, Trust::Only(fingerprint));
        Ok(Connection::Online { remote: remote.into(), hosted: Some(Box::new(own_server).into()) })
    }

    /// Never blocks. A server that cannot be reached shows later, in the client's status.
    pub fn join(&self, address: &str) -> Result<Connection> {
        let remote = self.connect(address.into(), Trust::Remember(data_dir(self.data_dir.clone())?));
        Ok(Connection::Online { remote: remote.into(), hosted: None })
    }

    pub fn request_as(&self, name: &str) -> JoinRequest {
        JoinRequest::new(name).with_password(self.own_match.server.password.clone()).spectating(self.spectate)
    }

    fn connect(&self, address: String, trust: Trust) -> Box<Remote<Cinderkeep>> {
        let mut options = ConnectOptions::new(address, self.request_as(&self.name), trust);
        options.destination = self.destination.clone();
        options.link = self.link;
        options.cache_dir = data_dir(self.data_dir.clone()).ok().map(|folder| folder.join("map-cache"));
        options.seed = fresh_seed();
        Box::new(Remote::connect(options))
    }
}

/// Does the part of [`Launch::host`] that may wait: for the last match to free its port, and for the lock on a
/// new identity. `host` reports any failure.
pub fn prepare_to_host(flag: Option<PathBuf>) {
    background::finish_drops();
    let _ = data_dir(flag).map(|folder| Identity::load_or_create(&folder));
}

/// Where own matches are recorded, given `--data-dir`.
pub fn replays_folder(flag: Option<PathBuf>) -> Result<PathBuf, HostError> {
    Ok(data_dir(flag)?.join("replays"))
}

/// Where a host finds its own server: "every address" is not one that can be dialled.
fn own_address(bound: Option<SocketAddr>, port: u16) -> SocketAddr {
    let ip = match bound.map(|address| address.ip()) {
        Some(ip) if !ip.is_unspecified() => ip,
        Some(ip) if ip.is_ipv6() => Ipv6Addr::LOCALHOST.into(),
        _ => Ipv4Addr::LOCALHOST.into(),
    };
    SocketAddr::new(ip, port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_on_every_address_dials_itself_on_loopback() {
        let dialled = |bound: &str| own_address(bound.parse().ok(), 9).to_string();
        assert_eq!(dialled(""), "127.0.0.1:9");
        assert_eq!(dialled("0.0.0.0:0"), "127.0.0.1:9");
        assert_eq!(dialled("[::]:0"), "[::1]:9");
        assert_eq!(dialled("127.0.0.2:0"), "127.0.0.2:9");
    }
}
