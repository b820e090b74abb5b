//! The sword, which everyone has. It needs no heat, so it is what an overheated player has left.

pub const DAMAGE: u8 = 35;
/// The time from one slash to the next.
pub const INTERVAL_S: f32 = 0.7;
/// It waits until a weapon is this near to firing again, so that a heavy shot and a slash cannot land together.
pub const WEAPON_WAIT_S: f32 = 0.15;
/// A slash covers a circle of this radius, which begins at the muzzle.
pub const RADIUS_TILES: f32 = 1.125;
/// How long after a slash it turns firebombs back, and no weapon fires. A bomb is drawn late, so the guard must last.
pub const GUARD_S: f32 = 0.3;
/// The speed that it gives a character.
pub const KNOCKBACK_TILES_PER_S: f32 = 20.0;
/// How much of that is upward, against 1 along the slash, or the floor would absorb it.
pub const LIFT: f32 = 0.5;
/// The speed that it gives a crate.
pub const PROP_TILES_PER_S: f32 = 16.0;
