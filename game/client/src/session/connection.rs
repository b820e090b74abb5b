//! A seat in a match, wherever its server runs, behind one `Client`.

use crate::background::DeferredDrop;
use cinderkeep_engine::{Client, Sandbox};
use cinderkeep_host::lan::Announcement;
use cinderkeep_host::router::{PortMapping, Progress, Reach};
use cinderkeep_quic::{ChangedCertificate, Fingerprint, Hosted, Remote};
use cinderkeep_sim::{Cinderkeep, Input};
use std::{net::SocketAddr, time::Duration};

/// What a host's friends may need to know.
#[derive(Clone)]
pub struct Hosting {
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    pub lag_compensation: bool,
    pub router: Option<Progress>,
}

impl Hosting {
    /// `None` unless the router was asked to open the port.
    pub fn reach(&self) -> Option<Reach> {
        self.router.as_ref().map(Progress::reach)
    }
}

/// A host's server, and what leads others to it. That goes first, so that nobody is led to a closed door.
pub struct OwnServer {
    pub _announcement: Option<Announcement>,
    pub _mapping: Option<PortMapping>,
    pub _hosted: Hosted,
    pub hosting: Hosting,
}

/// A seat in a match. Dropping it tells the server, and a host's guests, on another thread.
pub enum Connection {
    Solo { sandbox: DeferredDrop<Box<Sandbox<Cinderkeep>>>, seat: usize, has_link: bool },
    // In this order, so that a host leaves before its server stops.
    Online { remote: DeferredDrop<Box<Remote<Cinderkeep>>>, hosted: Option<DeferredDrop<Box<OwnServer>>> },
}

impl Connection {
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

    pub fn hosting(&self) -> Option<Hosting> {
        match self {
            Self::Online { hosted: Some(server), .. } => Some(server.hosting.clone()),
            _ => None,
        }
    }
}
