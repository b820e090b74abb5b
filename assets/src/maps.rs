//! The built-in maps.

/// A map in Tiled's XML format.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInMap {
    /// What `--map` calls it.
    pub name: &'static str,
    /// The text of its `.tmx` file.
    pub tmx: &'static str,
}

/// The map that is played unless another is named.
pub const DEFAULT_MAP: &str = "keep";

/// Every built-in map.
pub const MAPS: &[BuiltInMap] = &[
    BuiltInMap { name: "keep", tmx: include_str!("../maps/keep.tmx") },
    BuiltInMap { name: "foundry", tmx: include_str!("../maps/foundry.tmx") },
    BuiltInMap { name: "spire", tmx: include_str!("../maps/spire.tmx") },
    BuiltInMap { name: "depths", tmx: include_str!("../maps/depths.tmx") },
    BuiltInMap { name: "court", tmx: include_str!("../maps/court.tmx") },
    BuiltInMap { name: "cistern", tmx: include_str!("../maps/cistern.tmx") },
    BuiltInMap { name: "ramparts", tmx: include_str!("../maps/ramparts.tmx") },
    BuiltInMap { name: "chasm", tmx: include_str!("../maps/chasm.tmx") },
    BuiltInMap { name: "furnace", tmx: include_str!("../maps/furnace.tmx") },
    BuiltInMap { name: "chapel", tmx: include_str!("../maps/chapel.tmx") },
    BuiltInMap { name: "citadel", tmx: include_str!("../maps/citadel.tmx") },
];

/// The training course, which is no map to play a match on.
pub const TRAINING_MAP: BuiltInMap =
    BuiltInMap { name: "training", tmx: include_str!("../maps/training.tmx") };

/// The files of a map to start from, by name. The map itself is the first.
pub const MAP_TEMPLATE: [(&str, &[u8]); 3] = [
    ("template.tmx", include_bytes!("../maps/template.tmx")),
    ("blocks.png", include_bytes!("../maps/blocks.png")),
    ("ivy.png", include_bytes!("../maps/ivy.png")),
];
