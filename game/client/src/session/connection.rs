//! One interface to the engine's `Client`, whether the server is in this process or remote.

use crate::platform::background::DeferredDrop;
use cinderkeep_engine::{Client, Sandbox};
use cinderkeep_native::lan::Advertisement;
use cinderkeep_native::upnp::{MappingStatus, PortMapping, Reachability};
use cinderkeep_quic::{ChangedCertificate, Fingerprint, Hosted, Remote};
use cinderkeep_sim::{Cinderkeep, Input};
use std::{net::SocketAddr, time::Duration};

pub enum ExitReason {
    Left,
    Quit,
    NeverJoined(String),
    Untrusted(Box<ChangedCertificate>),
    Disconnected(String),
}

/// What a host shows about its server in the pause menu.
#[derive(Clone)]
pub struct HostInfo {
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    pub lag_compensation: bool,
    pub router: Option<MappingStatus>,
}

impl HostInfo {
    /// `None` unless the router was asked to open the port.
    pub fn reach(&self) -> Option<Reachability> {
        self.router.as_ref().map(MappingStatus::reach)
    }
}

/// A host's server. The LAN announcement and the port mapping are dropped first, so that neither outlives it.
pub struct OwnServer {
    pub _announcement: Option<Advertisement>,
    pub _mapping: Option<PortMapping>,
    pub _hosted: Hosted,
    pub hosting: HostInfo,
}

/// Dropping it says goodbye to the server, and to a host's clients, on another thread.
pub enum MatchConnection {
    Solo { sandbox: DeferredDrop<Box<Sandbox<Cinderkeep>>>, seat: usize, has_link: bool },
    // Fields drop in this order, so that a host leaves before its server stops.
    Online { remote: DeferredDrop<Box<Remote<Cinderkeep>>>, hosted: Option<DeferredDrop<Box<OwnServer>>> },
}

impl MatchConnection {
    /// Plays one frame. Only solo play takes its time from `elapsed`.
    pub fn frame(&mut self, elapsed: Duration, input: &Input) {
        match self {
            Self::Solo { sandbox, seat, .. } => {
                sandbox.advance(elapsed);
                sandbox.frame(*seat, input);
            }
            Self::Online { remote, .. } => {
                remote.frame(input);
            }
        }
    }

    pub fn client(&self) -> &Client<Cinderkeep> {
        match self {
            Self::Solo { sandbox, seat, .. } => sandbox.client(*seat),
            Self::Online { remote, .. } => remote.client(),
        }
    }

    pub fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        match self {
            Self::Solo { sandbox, seat, .. } => sandbox.client_mut(*seat),
            Self::Online { remote, .. } => remote.client_mut(),
        }
    }

    pub fn is_reconnecting(&self) -> bool {
        matches!(self, Self::Online { remote, .. } if remote.is_reconnecting())
    }

    pub fn can_pause(&self) -> bool {
        matches!(self, Self::Solo { .. })
    }

    /// Whether there is a network, real or simulated. Without one, a round trip is only the wait for frames.
    pub fn has_link(&self) -> bool {
        !matches!(self, Self::Solo { has_link: false, .. })
    }

    pub fn changed_certificate(&self) -> Option<&ChangedCertificate> {
        match self {
            Self::Solo { .. } => None,
            Self::Online { remote, .. } => remote.changed_certificate(),
        }
    }

    pub fn hosting(&self) -> Option<HostInfo> {
        match self {
            Self::Online { hosted: Some(server), .. } => Some(server.hosting.clone()),
            _ => None,
        }
    }
}
