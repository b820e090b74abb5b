//! The tuning values that drawing needs besides the state.

use crate::tuning::weapons::{Rays, firebomb};
use crate::{PickupKind, PlayerCharacter, PropKind, WeaponKind};
use cinderkeep_engine::{Vec2, World};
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
    return_s: PickupKind::ALL.map(|kind| (kind.name().to_owned(), kind.return_s())).into(),
    half_sizes: HalfSizes {
        body_tiles: PlayerCharacter::HALF_SIZE.into(),
        crate_tiles: PropKind::Crate.half_size(),
        orb_tiles: PropKind::Orb.half_size(),
        keg_tiles: PropKind::Keg.half_size(),
    },
});

/// A replay stores its own copy by field name, so give a new field a `#[serde(default)]` of the value that it
/// had in earlier builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawingTuning {
    firebomb_gravity_tiles_per_s2: f32,
    max_health: u8,
    /// By weapon.
    rays: BTreeMap<String, Option<Rays>>,
    /// By pickup.
    return_s: BTreeMap<String, f32>,
    #[serde(default)]
    half_sizes: HalfSizes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HalfSizes {
    body_tiles: [f32; 2],
    crate_tiles: f32,
    orb_tiles: f32,
    /// Replays that lack it have no kegs.
    #[serde(default)]
    keg_tiles: f32,
}

/// The sizes for replays that store none. They must not follow this build's tuning.
impl Default for HalfSizes {
    fn default() -> Self {
        Self { body_tiles: [0.375, 0.75], crate_tiles: 0.5, orb_tiles: 0.4375, keg_tiles: 0.0 }
    }
}

impl DrawingTuning {
    pub fn current() -> &'static Self {
        &CURRENT
    }

    /// What to draw `world` with: a replay's own, or else this build's.
    pub fn of(world: &World) -> &Self {
        world.recorded().unwrap_or(Self::current())
    }

    pub fn firebomb_gravity(&self) -> f32 {
        self.firebomb_gravity_tiles_per_s2.clamp(-1e4, 1e4)
    }

    pub fn max_health(&self) -> u8 {
        self.max_health.max(1)
    }

    pub fn body_half_size(&self) -> Vec2 {
        let [width, height] = self.half_sizes.body_tiles.map(|it| it.clamp(0.0, MAX_RANGE_TILES));
        Vec2::new(width, height.max(width))
    }

    /// Half a prop's side, or its radius.
    pub fn prop_half_size(&self, kind: PropKind) -> f32 {
        let recorded = match kind {
            PropKind::Crate => self.half_sizes.crate_tiles,
            PropKind::Orb => self.half_sizes.orb_tiles,
            PropKind::Keg => self.half_sizes.keg_tiles,
        };
        recorded.clamp(0.0, MAX_RANGE_TILES)
    }

    pub fn rays(&self, weapon: WeaponKind) -> Option<Rays> {
        let fan = self.rays.get(weapon.name()).map_or(weapon.tuning().rays, |recorded| *recorded)?;
        Some(Rays {
            count: fan.count.clamp(1, MAX_RAYS),
            spread_degrees: fan.spread_degrees.clamp(0.0, 360.0),
            range_tiles: fan.range_tiles.clamp(0.0, MAX_RANGE_TILES),
            range_box_tiles: fan
                .range_box_tiles
                .map(|sides| sides.map(|it| it.clamp(0.001, MAX_RANGE_TILES))),
            ..fan
        })
    }

    pub fn return_s(&self, pickup: PickupKind) -> f32 {
        self.return_s.get(pickup.name()).map_or(pickup.return_s(), |recorded| recorded.max(0.001))
    }
}
