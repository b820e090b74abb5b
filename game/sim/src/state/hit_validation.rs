//! What the server checks reported hits against. It exists only in such a match, and is sent to nobody.

use crate::tuning::{PRECISION, reports::DEADLINE_S};
use crate::{PlayerCharacter, PlayerSession, WeaponKind};
use cinderkeep_engine::{List, Networked, PlayerId, Ref, Tick, Vec2};

const MAX_OPEN_SHOTS: usize = 16;
const _: () = assert!(
    MAX_OPEN_SHOTS as f32 * WeaponKind::SHORTEST_INTERVAL_MS as f32 > DEADLINE_S * 1000.0,
    "a weapon fires more than `MAX_OPEN_SHOTS` within a report's deadline"
);

/// The shots that one person may still report. Bots have none, and so are judged by the server.
#[derive(Clone, Debug, Networked)]
pub(crate) struct OpenShots {
    #[net(owner)]
    pub shooter: PlayerId,
    /// Not the character, so that a shot outlives its shooter.
    #[net(requires)]
    pub session: Ref<PlayerSession>,
    pub shots: List<OpenShot, MAX_OPEN_SHOTS>,
}

/// A shot as the server fired it.
#[derive(Clone, Copy, Debug, Networked)]
pub(crate) struct OpenShot {
    pub tick: Tick,
    pub weapon: WeaponKind,
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    #[net(precision = PRECISION)]
    pub aim: Vec2,
}

/// Where one character has lately been.
#[derive(Clone, Debug, Networked)]
pub(crate) struct Trail {
    #[net(owner)]
    pub owner: PlayerId,
    #[net(requires)]
    pub character: Ref<PlayerCharacter>,
    /// Oldest first. They reach back over a report's deadline and the oldest view before it.
    pub footprints: List<Footprint, 36>,
}

#[derive(Clone, Copy, Debug, Networked)]
pub(crate) struct Footprint {
    pub tick: Tick,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}
