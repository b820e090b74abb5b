//! Characters, weapons, pickups and effects. Each is a PNG of frames on a grid.

/// A pose in each column. The rows hold metal and cloth for each crest, and then the eyes.
pub static KNIGHT: &[u8] = include_bytes!("../art/figures/knight.png");
/// The width and height of one of its frames.
pub const KNIGHT_FRAME_PIXELS: [u16; 2] = [40, 44];
/// A weapon in each row: held, loose, the part that glows with heat, and its muzzle flash.
pub static WEAPONS: &[u8] = include_bytes!("../art/figures/weapons.png");
/// A small animation in each row.
pub static EFFECTS: &[u8] = include_bytes!("../art/figures/effects.png");
/// The flask, the stand under a pickup with the jump pad, the spawn shield and the flag.
pub static PICKUPS: &[u8] = include_bytes!("../art/figures/pickups.png");
/// A firebomb's explosion.
pub static BLAST: &[u8] = include_bytes!("../art/figures/blast.png");
/// The crate, then the orb: its body, what is dyed, a halo, and a gloss that does not turn.
pub static PROPS: &[u8] = include_bytes!("../art/figures/props.png");
/// The pieces of a goal's gate. The rows hold their stone, what is dyed, and a flame.
pub static GATE: &[u8] = include_bytes!("../art/figures/gate.png");
/// What turns in an open goal.
pub static WHIRL: &[u8] = include_bytes!("../art/figures/whirl.png");
