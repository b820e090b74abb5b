//! The numbers that drawing computes with, where the state does not say.

use super::weapons::{Rays, firebomb};
use crate::{PickupKind, PlayerCharacter, WeaponKind};
use cinderkeep_engine::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The most rays that are traced for one shot of a replay, and their longest range.
const MAX_RAYS: u8 = 64;
const MAX_RANGE_TILES: f32 = 4096.0;

static CURRENT: LazyLock<DrawingTuning> = LazyLock::new(|| DrawingTuning {
    firebomb_gravity_tiles_per_s2: firebomb::GRAVITY_TILES_PER_S2,
    max_health: PlayerCharacter::MAX_HEALTH,
    rays: WeaponKind::ALL.map(|kind| (kind.name().to_owned(), kind.tuning().rays)).into(),
    return_s: PickupKind::all().map(|kind| (kind.name().to_owned(), kind.return_s())).collect(),
});

/// What a picture needs besides the state. A replay keeps its own, by field name, so give a new
/// field a `#[serde(default)]` of the value that it had in the builds before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawingTuning {
    firebomb_gravity_tiles_per_s2: f32,
    max_health: u8,
    /// By weapon.
    rays: BTreeMap<String, Option<Rays>>,
    /// By pickup.
    return_s: BTreeMap<String, f32>,
}

impl DrawingTuning {
    /// This build's.
    pub fn current() -> &'static Self {
        &CURRENT
    }

    /// What to draw `world` with: a replay's own, or else this build's.
    pub fn of(world: &World) -> &Self {
        world.recorded().unwrap_or(Self::current())
    }

    /// What bends a firebomb's flight.
    pub fn firebomb_gravity(&self) -> f32 {
        self.firebomb_gravity_tiles_per_s2.clamp(-1e4, 1e4)
    }

    /// A full health bar.
    pub fn max_health(&self) -> u8 {
        self.max_health.max(1)
    }

    /// The lines of a weapon's shots.
    pub fn rays(&self, weapon: WeaponKind) -> Option<Rays> {
        let fan = self.rays.get(weapon.name()).map_or(weapon.tuning().rays, |recorded| *recorded)?;
        Some(Rays {
            count: fan.count.clamp(1, MAX_RAYS),
            spread_degrees: fan.spread_degrees.clamp(0.0, 360.0),
            range_tiles: fan.range_tiles.clamp(0.0, MAX_RANGE_TILES),
            ..fan
        })
    }

    /// How long a pickup is away once taken.
    pub fn return_s(&self, pickup: PickupKind) -> f32 {
        self.return_s.get(pickup.name()).map_or(pickup.return_s(), |recorded| recorded.max(0.001))
    }
}
