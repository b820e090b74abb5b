//! Starts a match: solo, as its host, or on a remote server.

use super::connection::{OwnServer, QuicConnection};
use crate::platform::background;
use crate::session::MatchConnection;
use anyhow::Result;
use cinderkeep_engine::{JoinRequest, LinkProfile};
use cinderkeep_host::{HostSettings, MatchSettings, PlayerSecret};
use cinderkeep_native::lan::Advertisement;
use cinderkeep_native::recording::RecordingMonitor;
use cinderkeep_native::upnp::{MappingStatus, PortMapping, Reachability};
use cinderkeep_native::web_bundle::WebBundle;
use cinderkeep_native::{Host, NativeServices, NoDataDir, data_dir, invitation, random_seed};
use cinderkeep_quic::address::DirectoryUrl;
use cinderkeep_quic::directory::Invitation;
use cinderkeep_quic::{ConnectOptions, Fingerprint, Identity, Listener, Remote, Trust};
use cinderkeep_session::Destination;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

/// Where the match's authority runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchMode {
    /// In this process, with no socket.
    Solo,
    /// In this process, which listens for others.
    Host(Listen),
    /// At `HOST[:PORT]`, or behind a link.
    Join(String),
    /// In this process, with two local clients (`--sandbox`).
    Sandbox,
    /// In this process, on the training course.
    Training,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// On this port of every IPv4 and IPv6 address.
    Everywhere(u16),
    At(SocketAddr),
}

/// A request to start a match. Its other options come from the settings.
#[derive(Clone)]
pub struct StartRequest {
    pub launch_mode: LaunchMode,
    /// Empty if there is no password.
    pub password: String,
    pub spectate: bool,
    /// The room or pool, when joining a server.
    pub destination: Destination,
}

impl StartRequest {
    pub fn new(launch_mode: LaunchMode) -> Self {
        Self { launch_mode, password: String::new(), spectate: false, destination: Destination::Any }
    }
}

/// What a host shows about its server in the pause menu.
#[derive(Clone)]
pub struct HostInfo {
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    pub lag_compensation: bool,
    /// The link for browsers, if they are served.
    pub web_url: Option<String>,
    pub router: Option<MappingStatus>,
    /// The directory's link, if there is a directory.
    pub invitation: Option<Invitation>,
}

impl HostInfo {
    /// `None` unless the router was asked to open the port.
    pub fn reach(&self) -> Option<Reachability> {
        self.router.as_ref().map(MappingStatus::reach)
    }
}

/// The options of the next match, from the flags and the menu.
pub struct LaunchOptions {
    pub name: String,
    /// The settings of a local match. Its password is also sent when joining a remote server.
    pub own_match: MatchSettings,
    pub spectate: bool,
    pub destination: Destination,
    /// Whether a host announces its match on the local network.
    pub lan: bool,
    /// Whether a host asks the router to open its port.
    pub upnp: bool,
    /// The directory that a host registers with, or why the settings' is unusable.
    pub directory: Result<Option<DirectoryUrl>, String>,
    pub listed: bool,
    /// The folder of `--web`.
    pub web: Option<PathBuf>,
    pub link: Option<LinkProfile>,
    pub data_dir: Option<PathBuf>,
    /// Reports whether the recording has stopped.
    pub recordings: RecordingMonitor,
}

impl LaunchOptions {
    pub fn solo(&self) -> Result<MatchConnection> {
        let server = self.own_match.start_with(&self.services())?;
        Ok(MatchConnection::solo(server, self.owners_request(), self.link))
    }

    pub fn host(&self, listen: Listen, secret: &PlayerSecret) -> Result<(MatchConnection, HostInfo)> {
        let settings = HostSettings::single(&format!("{}'s match", self.name), self.own_match.clone());
        let (rooms, host) = Host::start_with(&settings, self.services())?;
        let (directory, data_dir) =
            (self.directory.clone().map_err(anyhow::Error::msg)?, data_dir(self.data_dir.clone())?);
        let identity = Identity::load_or_create(&data_dir)?;
        let (mut listener, address, port) = match listen {
            Listen::Everywhere(port) => (Listener::bind_everywhere(port, &identity)?, None, port),
            Listen::At(address) => (Listener::bind(address, &identity)?, Some(address), address.port()),
        };
        WebBundle::find(self.web.as_deref()).map_or(Ok(()), |bundle| bundle.serve_on(&mut listener))?;
        let fingerprint = identity.fingerprint();
        let lag_compensation = host.control().status().rooms.iter().any(|room| room.lag_compensation);
        let (bound, web_url) = (listener.local_addr(), listener.web_url());
        let mapping = self.upnp.then(|| PortMapping::request(bound));
        let router = mapping.as_ref().map(PortMapping::status);
        let register =
            |url| invitation::register((&mut listener, port), (url, self.listed), router.clone(), &data_dir);
        let (invitation, _link_lock) = directory.map(register).transpose()?.unzip();
        let hosted = listener.spawn_rooms(rooms)?;
        let own_server = OwnServer {
            _announcement: self.lan.then(|| Advertisement::start(bound)).flatten(),
            _mapping: mapping,
            _hosted: hosted,
            _link_lock,
        };
        let own_address = own_address(address, bound.port()).to_string();
        let connection = self.connect(
            own_address,
            secret.prove_in(self.owners_request()),
            Trust::Only(fingerprint),
            Some(own_server),
        );
        Ok((
            connection,
            HostInfo { address: bound, fingerprint, lag_compensation, web_url, router, invitation },
        ))
    }

    /// Never blocks. A server that cannot be reached shows later, in the client's status.
    pub fn join(&self, address: &str, secret: &PlayerSecret) -> Result<MatchConnection> {
        let request = secret.prove_in(self.request_as(&self.name));
        Ok(self.connect(address.into(), request, Trust::Remember(data_dir(self.data_dir.clone())?), None))
    }

    pub fn request_as(&self, name: &str) -> JoinRequest {
        JoinRequest::new(name).with_password(self.own_match.server.password.clone()).spectating(self.spectate)
    }

    /// Only for the player's own server.
    fn owners_request(&self) -> JoinRequest {
        self.request_as(&self.name).with_credentials(self.own_match.owner_token.unwrap_or_default())
    }

    fn services(&self) -> NativeServices {
        NativeServices { recordings: self.recordings.clone(), records: None }
    }

    fn connect(
        &self,
        address: String,
        request: JoinRequest,
        trust: Trust,
        own_server: Option<OwnServer>,
    ) -> MatchConnection {
        let mut options = ConnectOptions::new(address, request, trust);
        options.destination = self.destination.clone();
        options.link = self.link;
        options.cache_dir = data_dir(self.data_dir.clone()).ok().map(|folder| folder.join("map-cache"));
        options.seed = random_seed();
        let (remote, _own_server) =
            (Box::new(Remote::connect(options)).into(), own_server.map(|it| Box::new(it).into()));
        MatchConnection::Online(Box::new(QuicConnection { remote, _own_server }))
    }
}

/// Does the blocking part of [`LaunchOptions::host`] in advance: waits for the last match to free its port, and creates
/// the identity if there is none. `host` reports any failure.
pub fn prepare_to_host(flag: Option<PathBuf>) {
    background::finish_drops();
    let _ = data_dir(flag).map(|folder| Identity::load_or_create(&folder));
}

/// Where matches are recorded. `flag` is `--data-dir`.
pub fn replays_folder(flag: Option<PathBuf>) -> Result<PathBuf, NoDataDir> {
    Ok(data_dir(flag)?.join("replays"))
}

/// The address at which a host connects to its own server. An unspecified address becomes loopback.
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
