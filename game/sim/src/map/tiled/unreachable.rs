//! Warnings for sealed spawn points, and for what nobody can get to.

use super::diagnostics::Diagnostics;
use crate::tuning::pickup::HEIGHT_TILES;
use crate::{Map, Reachability};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;

/// `corner` is where `map` begins in Tiled's coordinates.
pub(super) fn lint(map: &Map, corner: IVec2, diagnostics: &mut Diagnostics) {
    if map.spawns().is_empty() {
        return;
    }
    let reach = Reachability::of(map);
    let mut warn = |class: &str, centre: Vec2, claim: &str| {
        // The cell that its feet are in, as for every object.
        let at = corner + (centre + Vec2::Y * (HEIGHT_TILES - 0.25)).floor().as_ivec2();
        diagnostics
            .warning_at((class, claim), at, || format!("the {class} near tile ({}, {}) {claim}", at.x, at.y));
    };
    reach
        .sealed_spawns()
        .for_each(|it| warn("spawn", it, "is sealed off from the rest of the map: open a way, or move it"));
    let pickups = map.pickups().iter().map(|it| ("pickup", it.position));
    let flags = map.flag_stands().iter().map(|it| ("flag", it.position));
    for (class, position) in pickups.chain(flags).filter(|(_, position)| !reach.touches(*position)) {
        warn(class, position, "cannot be reached from a spawn point: open a way, or move it");
    }
}
