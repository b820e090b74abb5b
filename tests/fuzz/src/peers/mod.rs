//! The client and the server of a short, busy match. Connected to each other they record seeds. Alone, each
//! takes a fuzz input in place of the other's packets.

mod client;
mod random_player;
mod recording;
mod scenario;
mod server;

pub(crate) use client::FuzzClient;
pub(crate) use random_player::{RandomPlayer, add_bots};
pub(crate) use recording::{SeedPair, record};
pub(crate) use scenario::{Scenario, small_map};
pub(crate) use server::{FuzzServer, arm};

use crate::parts::{Part, PartKind};
use std::time::Duration;

/// The longest tick that the engine allows, so that a match takes few.
pub(crate) const TICK: Duration = Duration::from_millis(50);
/// Bounds the work of one input.
const MAX_TICKS: u32 = 250;

/// Something that happens besides play. Each end ignores the actions that are not its own.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    Talk,
    Switch,
    LookAround,
    Reconnect,
    ChangeMap,
    /// Everyone gets another weapon, and is one hit from death.
    Arm,
}

impl Action {
    pub const ALL: [Self; 6] =
        [Self::Talk, Self::Switch, Self::LookAround, Self::Reconnect, Self::ChangeMap, Self::Arm];

    pub fn part(self) -> Part {
        PartKind::Action.with([self as u8])
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Self::ALL.get(usize::from(*bytes.first()?)).copied()
    }
}
