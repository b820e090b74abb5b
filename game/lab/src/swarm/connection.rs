//! The two ways in which a swarm's client is connected.

use cinderkeep_directory::Path;
use cinderkeep_engine::{Client, Scene};
use cinderkeep_quic::{ConnectOptions, PolledTransport, Remote};
use cinderkeep_session::ClientSession;
use cinderkeep_sim::{Cinderkeep, Input};
use tokio::runtime::Handle;

pub(super) enum Connection {
    /// As the game's own client is.
    Full(Box<Remote<Cinderkeep>>),
    /// It takes less CPU, but needs an IP address and can add no faults.
    Polled(Box<ClientSession<Cinderkeep, PolledTransport>>),
}

impl Connection {
    /// Call it inside the runtime that is to carry its packets.
    pub fn open(options: ConnectOptions, may_poll: bool) -> Self {
        let address = options.address.parse().ok().filter(|_| may_poll && options.link.is_none());
        match address.map(PolledTransport::connect) {
            Some(Ok(transport)) => {
                let mut session = ClientSession::new(
                    transport,
                    &options.destination,
                    options.request,
                    PolledTransport::now(),
                );
                session.reconnects = false;
                Self::Polled(Box::new(session))
            }
            _ => Self::Full(Box::new(Remote::connect_on(&Handle::current(), options))),
        }
    }

    pub fn frame(&mut self, input: &Input) -> Option<&Scene> {
        match self {
            Self::Full(remote) => remote.frame(input),
            Self::Polled(session) => {
                session.receive(PolledTransport::now());
                session.frame(PolledTransport::now(), input)
            }
        }
    }

    pub fn client(&self) -> &Client<Cinderkeep> {
        match self {
            Self::Full(remote) => remote.client(),
            Self::Polled(session) => &session.client,
        }
    }

    pub fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        match self {
            Self::Full(remote) => remote.client_mut(),
            Self::Polled(session) => &mut session.client,
        }
    }

    pub fn room(&self) -> Option<&str> {
        match self {
            Self::Full(remote) => remote.room(),
            Self::Polled(session) => session.room(),
        }
    }

    pub fn is_relayed(&self) -> bool {
        matches!(self, Self::Full(remote) if remote.path() == Some(Path::Relay))
    }
}
