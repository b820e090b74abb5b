//! How well bots play: a new player should be able to win.

use std::ops::Range;

/// How far a bot sees. No further than a person's screen shows.
pub const SIGHT_TILES: f32 = 15.0;
/// The time from seeing an enemy to the first shot.
pub const REACTION_S: Range<f32> = 0.4..0.7;
/// How far the aim trails behind a moving target.
pub const AIM_LAG_S: f32 = 0.12;
/// The most that the aim strays to either side.
pub const AIM_ERROR_DEGREES: f32 = 10.0;
/// How long the aim strays one way.
pub const AIM_ERROR_S: Range<f32> = 0.15..0.35;
/// How long the trigger is held.
pub const BURST_S: Range<f32> = 0.3..0.7;
/// The pause between bursts.
pub const BURST_PAUSE_S: Range<f32> = 0.3..0.6;
/// How long a bot heads for one place.
pub const ERRAND_S: Range<f32> = 2.0..5.0;
/// The share of errands that lead to the nearest enemy rather than anywhere.
pub const HUNT_SHARE: f32 = 0.6;
