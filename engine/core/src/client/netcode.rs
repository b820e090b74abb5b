//! A client's netcode, of either kind.

use super::joined::{ClientNetcode, JoinedState};
use super::{snapshots::SnapshotClient, turns::TurnClient};
use crate::{Game, Netcode};
use std::ops::{Deref, DerefMut};

/// Unlike a `Box<dyn ClientNetcode>`, it is `Sync` whenever the game value is.
pub(super) enum AnyNetcode<G: Game> {
    Snapshots(Box<SnapshotClient<G>>),
    Turns(Box<TurnClient<G>>),
}

impl<G: Game> AnyNetcode<G> {
    pub fn new(game: G, joined: &JoinedState) -> Self {
        match joined.info.netcode {
            Netcode::Snapshots => Self::Snapshots(SnapshotClient::new(game, joined).into()),
            _ => Self::Turns(TurnClient::new(game, joined).into()),
        }
    }
}

impl<G: Game> Deref for AnyNetcode<G> {
    type Target = dyn ClientNetcode<G>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Snapshots(client) => &**client,
            Self::Turns(client) => &**client,
        }
    }
}

impl<G: Game> DerefMut for AnyNetcode<G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Snapshots(client) => &mut **client,
            Self::Turns(client) => &mut **client,
        }
    }
}
