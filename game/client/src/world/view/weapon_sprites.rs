use super::art::{self, Animation, WEAPONS};
use crate::world::render::Sprite;
use crate::world::weapon_visuals::{self, Casing};
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::WeaponKind;

/// The weapon in a gauntlet, with its pivot at the grip.
pub fn held(kind: WeaponKind) -> Sprite {
    WEAPONS.frame(0, kind as u16)
}

/// The weapon alone, with its pivot in the middle.
pub fn loose(kind: WeaponKind) -> Sprite {
    const STOCK_PIXELS: f32 = 6.0;
    let middle = vec2(((weapon_visuals::of(kind).barrel_pixels - STOCK_PIXELS) / 2.0).round(), 0.0);
    WEAPONS.frame(1, kind as u16).pivot(WEAPONS.pivot + middle)
}

/// The part of [`held`] that glows with heat, in white.
pub fn barrel(kind: WeaponKind) -> Sprite {
    WEAPONS.frame(2, kind as u16)
}

/// The muzzle flash, with its pivot at the muzzle.
pub fn flash(kind: WeaponKind) -> Animation {
    WEAPONS.row(kind as u16, 3, 3)
}

pub fn casing(kind: WeaponKind) -> Option<Animation> {
    weapon_visuals::of(kind).casing.map(|casing| match casing {
        Casing::Cartridge => art::CASING,
        Casing::Shell => art::SHELL,
    })
}
