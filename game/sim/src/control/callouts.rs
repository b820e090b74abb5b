//! Emotes, team pings, and where teammates are.

use cinderkeep_engine::{PlayerId, Rpc, Vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CalloutKind {
    Hello,
    WellDone,
    Laugh,
    Sorry,
    Enemy,
    GoHere,
    Defend,
    Help,
}

impl CalloutKind {
    pub const EMOTES: [Self; 4] = [Self::Hello, Self::WellDone, Self::Laugh, Self::Sorry];
    pub const PINGS: [Self; 4] = [Self::Enemy, Self::GoHere, Self::Defend, Self::Help];

    /// A ping marks a place for the sender's side. An emote shows over the sender, for everyone.
    pub fn is_ping(self) -> bool {
        Self::PINGS.contains(&self)
    }
}

/// An emote or a ping, which the host relays as a [`CalloutShown`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callout {
    pub kind: CalloutKind,
    /// Where a ping points.
    pub position: Vec2,
}

impl Rpc for Callout {
    const NAME: &'static str = "Callout";
    const PER_SECOND: f32 = 0.5;
    const BURST: u32 = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalloutShown {
    pub player: PlayerId,
    pub callout: Callout,
}

impl Rpc for CalloutShown {
    const NAME: &'static str = "CalloutShown";
}

/// The tiles that a side's living players are on. Only that side gets it, since snapshots have only what is in view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeammatePositions(pub Vec<(PlayerId, [i16; 2])>);

impl Rpc for TeammatePositions {
    const NAME: &'static str = "TeammatePositions";
    const RELIABLE: bool = false;
}
