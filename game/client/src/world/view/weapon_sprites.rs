//! A weapon's pictures, which are in the row of its kind.

use super::art::{self, Animation, WEAPONS};
use crate::armoury::{Casing, look};
use crate::paint::Sprite;
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::WeaponKind;

/// With a gauntlet, and its pivot at the grip.
pub fn held(kind: WeaponKind) -> Sprite {
    WEAPONS.frame(0, kind as u16)
}

/// With its pivot in the middle.
pub fn loose(kind: WeaponKind) -> Sprite {
    const STOCK_PIXELS: f32 = 6.0;
    let middle = vec2(((look(kind).barrel_pixels - STOCK_PIXELS) / 2.0).round(), 0.0);
    WEAPONS.frame(1, kind as u16).pivot(WEAPONS.pivot + middle)
}

/// The part of [`held`] that glows with heat, in white.
pub fn barrel(kind: WeaponKind) -> Sprite {
    WEAPONS.frame(2, kind as u16)
}

/// With its pivot at the muzzle.
pub fn flash(kind: WeaponKind) -> Animation {
    WEAPONS.row(kind as u16, 3, 3)
}

pub fn casing(kind: WeaponKind) -> Option<Animation> {
    look(kind).casing.map(|casing| match casing {
        Casing::Cartridge => art::CASING,
        Casing::Shell => art::SHELL,
    })
}
