//! What a map has, so that hints name nothing else.

use cinderkeep_sim::{Map, PickupKind, Tile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MapFeatures {
    pub has_platforms: bool,
    pub has_props: bool,
    pub has_weapons: bool,
}

impl MapFeatures {
    /// It may read every tile, so call it once for each map.
    pub fn of(map: &Map) -> Self {
        Self {
            has_platforms: (0..map.height())
                .any(|y| (0..map.width()).any(|x| map.tile(x, y) == Tile::Platform)),
            has_props: !map.props().is_empty(),
            has_weapons: map.pickups().iter().any(|it| matches!(it.kind, PickupKind::Weapon(_))),
        }
    }
}
