//! The history that the server validates reported hits against. It exists only then, and is never sent.

use crate::tuning::{PRECISION, reported_hits::DEADLINE_S};
use crate::{PlayerCharacter, PlayerSession, WeaponKind};
use cinderkeep_engine::{List, Networked, PlayerId, Ref, Tick, Vec2};

const MAX_OPEN_SHOTS: usize = 16;
const _: () = assert!(
    MAX_OPEN_SHOTS as f32 * WeaponKind::SHORTEST_INTERVAL_MS as f32 > DEADLINE_S * 1000.0,
    "a weapon fires more than `MAX_OPEN_SHOTS` within a report's deadline"
);

/// The shots that one person may still report. Bots have none, so the server traces their shots itself.
#[derive(Clone, Debug, Networked)]
pub(crate) struct OpenShots {
    #[net(owner)]
    pub shooter: PlayerId,
    /// Tied to the session rather than the character, so that a shot can be reported after its shooter dies.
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

/// One character's recent positions.
#[derive(Clone, Debug, Networked)]
pub(crate) struct Trail {
    #[net(owner)]
    pub owner: PlayerId,
    #[net(requires)]
    pub character: Ref<PlayerCharacter>,
    /// Oldest first. They cover `DEADLINE_S` plus `OLDEST_VIEW_S`.
    pub footprints: List<Footprint, 36>,
}

#[derive(Clone, Copy, Debug, Networked)]
pub(crate) struct Footprint {
    pub tick: Tick,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}
