//! One interface to the engine's `Client`, whether the server is in this process or remote.

use crate::platform::{background::DeferredDrop, random_seed};
use cinderkeep_engine::{Client, JoinRequest, LinkProfile, Sandbox, Server};
use cinderkeep_sim::{Cinderkeep, Input};
use std::time::Duration;

pub enum ExitReason {
    Left,
    Quit,
    NeverJoined(anyhow::Error),
    Disconnected(String),
}

/// A client on one of the platform's transports. Dropping it says goodbye to the server, and never waits.
pub trait RemoteConnection {
    fn frame(&mut self, input: &Input);

    fn client(&self) -> &Client<Cinderkeep>;

    fn client_mut(&mut self) -> &mut Client<Cinderkeep>;

    fn is_reconnecting(&self) -> bool;

    /// How it reaches the server, in a word or two.
    fn path(&self) -> &'static str;

    /// Why it could not join, if there is more to that than the client's status.
    fn join_error(&self) -> Option<anyhow::Error> {
        None
    }
}

pub enum MatchConnection {
    Solo { sandbox: DeferredDrop<Box<Sandbox<Cinderkeep>>>, client: usize, has_link: bool },
    Online(Box<dyn RemoteConnection>),
}

impl MatchConnection {
    /// Joins `server` in this process, through `link` if there is one.
    pub fn solo(server: Server<Cinderkeep>, request: JoinRequest, link: Option<LinkProfile>) -> Self {
        let mut sandbox = Box::new(Sandbox::new(server, random_seed()));
        let client = sandbox.join(request, link.unwrap_or_default());
        Self::Solo { sandbox: sandbox.into(), client, has_link: link.is_some() }
    }

    /// Plays one frame. Only solo play takes its time from `elapsed`.
    pub fn frame(&mut self, elapsed: Duration, input: &Input) {
        match self {
            Self::Solo { sandbox, client, .. } => {
                sandbox.advance(elapsed);
                sandbox.frame(*client, input);
            }
            Self::Online(remote) => remote.frame(input),
        }
    }

    pub fn client(&self) -> &Client<Cinderkeep> {
        match self {
            Self::Solo { sandbox, client, .. } => sandbox.client(*client),
            Self::Online(remote) => remote.client(),
        }
    }

    pub fn client_mut(&mut self) -> &mut Client<Cinderkeep> {
        match self {
            Self::Solo { sandbox, client, .. } => sandbox.client_mut(*client),
            Self::Online(remote) => remote.client_mut(),
        }
    }

    pub fn solo_server(&mut self) -> Option<&mut Server<Cinderkeep>> {
        if let Self::Solo { sandbox, .. } = self { Some(sandbox.server_mut()) } else { None }
    }

    pub fn is_reconnecting(&self) -> bool {
        matches!(self, Self::Online(remote) if remote.is_reconnecting())
    }

    pub fn path(&self) -> Option<&'static str> {
        match self {
            Self::Solo { .. } => None,
            Self::Online(remote) => Some(remote.path()),
        }
    }

    pub fn can_pause(&self) -> bool {
        matches!(self, Self::Solo { .. })
    }

    /// Whether there is a network, real or simulated. Without one, a round trip is only the wait for frames.
    pub fn has_link(&self) -> bool {
        !matches!(self, Self::Solo { has_link: false, .. })
    }

    pub fn join_error(&self) -> Option<anyhow::Error> {
        match self {
            Self::Solo { .. } => None,
            Self::Online(remote) => remote.join_error(),
        }
    }
}
