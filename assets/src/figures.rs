//! Characters, weapons, pickups and effects. Each is a PNG of frames on a grid.

/// A pose in each column. The rows hold metal and cloth for each crest, and then the eyes.
pub static KNIGHT: &[u8] = include_bytes!("../art/figures/knight.png");
/// The width and height of one of its frames.
pub const KNIGHT_FRAME_PIXELS: [u16; 2] = [40, 44];
/// A weapon in each row: held, loose, the part that glows with heat, and its muzzle flash.
pub static WEAPONS: &[u8] = include_bytes!("../art/figures/weapons.png");
/// A small animation in each row.
pub static EFFECTS: &[u8] = include_bytes!("../art/figures/effects.png");
/// The flask, the stand under a pickup, and the spawn shield.
pub static PICKUPS: &[u8] = include_bytes!("../art/figures/pickups.png");
/// A firebomb's explosion.
pub static BLAST: &[u8] = include_bytes!("../art/figures/blast.png");
