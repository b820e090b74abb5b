//! How each weapon looks. Its sprites are in the row of its kind.

use super::art::{self, Animation, WEAPONS};
use crate::paint::colour::rgb;
use crate::paint::{Colour, Sprite};
use cinderkeep_engine::glam::vec2;
use cinderkeep_sim::WeaponKind;

/// What a weapon's rays leave in the air.
#[derive(Clone, Copy, PartialEq)]
pub enum Trace {
    Bullet,
    Pellet,
    Beam,
}

pub struct WeaponLook {
    /// Of its tracers, the light of its shots and the glow of its pickup.
    pub colour: Colour,
    pub trace: Option<Trace>,
    pub casing: Option<Animation>,
    pub smoke_puffs: u32,
    /// From the grip to the muzzle.
    pub barrel_pixels: f32,
    pub recoil_pixels: f32,
    pub recoil_s: f32,
    /// How far a shot throws the shooter's camera.
    pub kick_tiles: f32,
}

pub fn look(kind: WeaponKind) -> WeaponLook {
    match kind {
        WeaponKind::Rifle => WeaponLook {
            colour: rgb(0xffc84a),
            trace: Some(Trace::Bullet),
            casing: Some(art::CASING),
            smoke_puffs: 0,
            barrel_pixels: 14.0,
            recoil_pixels: 2.5,
            recoil_s: 0.1,
            kick_tiles: 0.05,
        },
        WeaponKind::Scattergun => WeaponLook {
            colour: rgb(0xffa83a),
            trace: Some(Trace::Pellet),
            casing: Some(art::SHELL),
            smoke_puffs: 5,
            barrel_pixels: 12.0,
            recoil_pixels: 5.0,
            recoil_s: 0.3,
            kick_tiles: 0.2,
        },
        WeaponKind::Lance => WeaponLook {
            colour: rgb(0x48c0ff),
            trace: Some(Trace::Beam),
            casing: None,
            smoke_puffs: 0,
            barrel_pixels: 18.0,
            recoil_pixels: 6.0,
            recoil_s: 0.45,
            kick_tiles: 0.26,
        },
        WeaponKind::Firebomb => WeaponLook {
            colour: rgb(0xff6a22),
            trace: None,
            casing: None,
            smoke_puffs: 4,
            barrel_pixels: 11.0,
            recoil_pixels: 4.5,
            recoil_s: 0.35,
            kick_tiles: 0.14,
        },
    }
}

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
