//! A match over QUIC, on another machine's server or on the player's own.

use crate::platform::background::DeferredDrop;
use crate::session::RemoteConnection;
use cinderkeep_engine::Client;
use cinderkeep_native::{invitation::LinkLock, lan::Advertisement, upnp::PortMapping};
use cinderkeep_quic::{Hosted, Remote};
use cinderkeep_sim::{Cinderkeep, Input};

/// A host's server. The LAN announcement and the port mapping are dropped first, so that neither outlives it.
pub struct OwnServer {
    pub _announcement: Option<Advertisement>,
    pub _mapping: Option<PortMapping>,
    pub _hosted: Hosted,
    pub _link_lock: Option<LinkLock>,
}

/// Fields drop in this order, so that a host leaves before its server stops.
pub struct QuicConnection {
    pub remote: DeferredDrop<Box<Remote<Cinderkeep>>>,
    pub _own_server: Option<DeferredDrop<Box<OwnServer>>>,
}

impl RemoteConnection for QuicConnection {
    fn frame(&mut self, input: &Input) {
        self.remote.frame(input);
    }

    fn client(&self) -> &Client<Cinderkeep> {
        self.remote.client()
    }

    fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        self.remote.client_mut()
    }

    fn is_reconnecting(&self) -> bool {
        self.remote.is_reconnecting()
    }

    fn path(&self) -> &'static str {
        self.remote.path().map_or("direct", |path| path.name())
    }

    fn join_error(&self) -> Option<anyhow::Error> {
        self.remote.changed_certificate().cloned().map(Into::into)
    }
}
