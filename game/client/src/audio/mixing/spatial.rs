//! Pans, attenuates and muffles a sound by its direction and distance.

use cinderkeep_engine::Vec2;
use std::f32::consts::{FRAC_PI_4, SQRT_2};

const FULL_VOLUME_TILES: f32 = 3.0;
/// Counted from `FULL_VOLUME_TILES`.
const HALF_VOLUME_TILES: f32 = 15.0;
/// Well beyond the screen, so that a fight is heard before it is seen.
const EARSHOT_TILES: f32 = 48.0;
const WIDEST_PAN_TILES: f32 = 15.0;
/// Short of 1, since a sound in one ear alone is unpleasant on headphones.
const WIDEST_PAN: f32 = 0.8;
const LOW_PASS_AT_EARSHOT: f32 = 0.85;

#[derive(Clone, Copy)]
pub struct Spatial {
    /// Left and right. Both are 1 at the listener.
    pub gains: [f32; 2],
    /// The coefficient of a one-pole low-pass filter, from 0 (off) to 1.
    pub low_pass: f32,
}

impl Spatial {
    /// Constant-power panning. `pan` runs from -1 on the left to 1 on the right.
    pub fn panned(pan: f32) -> Self {
        Self { gains: [-pan, pan].map(|side| ((1.0 + side) * FRAC_PI_4).sin() * SQRT_2), low_pass: 0.0 }
    }

    /// `None` out of earshot.
    pub fn at(offset: Vec2) -> Option<Self> {
        let tiles = Some(offset.length()).filter(|tiles| *tiles < EARSHOT_TILES)?;
        let farness = tiles / EARSHOT_TILES;
        let gain = (1.0 - farness.powi(4)) / (1.0 + (tiles - FULL_VOLUME_TILES).max(0.0) / HALF_VOLUME_TILES);
        let panned = Self::panned((offset.x / WIDEST_PAN_TILES).clamp(-1.0, 1.0) * WIDEST_PAN);
        Some(Self { gains: panned.gains.map(|side| side * gain), low_pass: farness * LOW_PASS_AT_EARSHOT })
    }
}
