//! How large a map may be. `docs/maps.md` states the same. Replays hold maps, so no limit may be lowered.

/// The width or height of a map, or of what is painted on one layer, in tiles.
pub(super) const SIDE_TILES: u32 = 2048;
/// Over all tile layers: eight of the largest.
pub(super) const CELLS: usize = 8 * 2048 * 2048;
/// Groups count too.
pub(super) const LAYERS: usize = 256;
pub(super) const OBJECTS: usize = 65_536;
/// For each class of object that the game knows.
pub(super) const OF_A_CLASS: usize = 1024;
/// The limit on distinct drawn tiles, and separately on animation frames.
pub(super) const SPRITES: usize = 65_536;
pub(super) const IMAGES: usize = 4096;
pub(super) const IMAGE_SIDE_PIXELS: u32 = 8192;
/// Over all images.
pub(super) const PIXELS: u64 = 32 << 20;
pub(super) const PACKAGE_BYTES: usize = 16 << 20;
/// How far from the map's corner anything may be drawn, in tiles.
pub(super) const REACH_TILES: f32 = 1_048_576.0;
pub(super) const NAME_CHARACTERS: usize = 40;
pub(super) const PROPERTIES: usize = 64;
pub(super) const PROPERTY_BYTES: usize = 1024;
/// Over all image files. More than a package, since BMP files shrink in one.
pub(super) const IMAGE_BYTES: usize = 64 << 20;
/// The cells that a file lists. Its chunks may overhang what is painted.
pub(super) const STORED_CELLS: usize = CELLS + CELLS / 32;
/// A map's file, its tilesets and its templates together.
pub(super) const DOCUMENT_BYTES: usize = 128 << 20;
pub(super) const TILE_PIXELS: i64 = 65_536;
/// The work for collision shapes and large tiles: the cells that they cover, and 16 for each point and tile of edge.
pub(super) const SHAPE_CELLS: usize = 4 * 2048 * 2048;

/// Adds `count` cells to `total`, unless that would pass `limit`.
pub(super) fn add_cells(total: &mut usize, count: usize, limit: usize) -> Result<(), String> {
    let too_many = || {
        format!("the map's tile layers have more than {CELLS} cells in all: merge layers, or shrink the map")
    };
    *total = Some(*total + count).filter(|sum| *sum <= limit).ok_or_else(too_many)?;
    Ok(())
}
