//! The chain hook.

pub const RANGE_TILES: f32 = 12.0;
pub const FLIGHT_TILES_PER_S: f32 = 80.0;

/// How fast the chain shortens on stone.
pub const REEL_TILES_PER_S: f32 = 15.0;
/// How quickly it reaches that speed. It is well over gravity, so that the hook lifts a body straight up.
pub const REEL_TILES_PER_S2: f32 = 130.0;
/// The chain's length when it is reeled in.
pub const SHORTEST_TILES: f32 = 1.25;
/// How hard running pushes a swing.
pub const STEER_TILES_PER_S2: f32 = 24.0;
/// The time constant with which a body comes to rest, once it is reeled in or stands with the reel stopped.
pub const SETTLE_S: f32 = 0.15;
/// The fastest swing. Like a fall, it must skip no hazard at 20 Hz.
pub const MAX_TILES_PER_S: f32 = super::movement::FALL_TILES_PER_S;

/// How a body loses the speed of a swing in the air and on ramps.
pub const MOMENTUM_DRAG_TILES_PER_S2: f32 = 3.0;
/// The same while it runs on over level ground, so that hopping pays.
pub const MOMENTUM_FRICTION_TILES_PER_S2: f32 = 24.0;

/// How long it holds a character or a prop.
pub const HOLD_S: f32 = 1.25;
/// The time from catching a character to catching one again. It is longer, so that nobody is held for ever.
pub const CATCH_INTERVAL_S: f32 = 2.0;
/// It lets go of a body that gets this far away.
pub const BREAK_TILES: f32 = 16.0;
/// How fast it pulls one.
pub const PULL_TILES_PER_S: f32 = 16.0;
/// It is over a runner's grip, so that running away only slows the pull.
pub const PULL_TILES_PER_S2: f32 = 150.0;
/// The distance at which the pull ends. A prop is then in reach of the hands.
pub const PULLED_TILES: f32 = 2.0;
/// A pull slows so that it would arrive in this time.
pub const ARRIVAL_S: f32 = 0.1;
