//! How each weapon looks and sounds. No other file of the client names a particular weapon.

use crate::world::render::Colour;
use crate::world::render::colour::rgb;
use cinderkeep_assets::{interface::Icon, sound::Sound};
use cinderkeep_sim::WeaponKind;

/// What a weapon throws out as it fires.
#[derive(Clone, Copy)]
pub enum Casing {
    Cartridge,
    Shell,
}

/// What a weapon's rays leave in the air.
#[derive(Clone, Copy, PartialEq)]
pub enum Trace {
    Bullet,
    Pellet,
    Beam,
}

pub struct WeaponVisuals {
    pub icon: Icon,
    pub sound: Sound,
    /// The colour of its tracers, the light of its shots and the glow of its pickup.
    pub colour: Colour,
    pub trace: Option<Trace>,
    pub casing: Option<Casing>,
    pub smoke_puffs: u32,
    /// From the grip to the muzzle.
    pub barrel_pixels: f32,
    pub recoil_pixels: f32,
    pub recoil_s: f32,
    /// How far a shot kicks the shooter's camera.
    pub kick_tiles: f32,
    pub burns_corpse: bool,
}

pub fn of(kind: WeaponKind) -> WeaponVisuals {
    match kind {
        WeaponKind::Rifle => WeaponVisuals {
            icon: Icon::Rifle,
            sound: Sound::Rifle,
            colour: rgb(0xffc84a),
            trace: Some(Trace::Bullet),
            casing: Some(Casing::Cartridge),
            smoke_puffs: 0,
            barrel_pixels: 14.0,
            recoil_pixels: 2.5,
            recoil_s: 0.1,
            kick_tiles: 0.05,
            burns_corpse: false,
        },
        WeaponKind::Scattergun => WeaponVisuals {
            icon: Icon::Scattergun,
            sound: Sound::Scattergun,
            colour: rgb(0xffa83a),
            trace: Some(Trace::Pellet),
            casing: Some(Casing::Shell),
            smoke_puffs: 5,
            barrel_pixels: 12.0,
            recoil_pixels: 5.0,
            recoil_s: 0.3,
            kick_tiles: 0.2,
            burns_corpse: false,
        },
        WeaponKind::Lance => WeaponVisuals {
            icon: Icon::Lance,
            sound: Sound::Lance,
            colour: rgb(0x48c0ff),
            trace: Some(Trace::Beam),
            casing: None,
            smoke_puffs: 0,
            barrel_pixels: 18.0,
            recoil_pixels: 6.0,
            recoil_s: 0.45,
            kick_tiles: 0.26,
            burns_corpse: false,
        },
        WeaponKind::Firebomb => WeaponVisuals {
            icon: Icon::Firebomb,
            sound: Sound::Firebomb,
            colour: rgb(0xff6a22),
            trace: None,
            casing: None,
            smoke_puffs: 4,
            barrel_pixels: 11.0,
            recoil_pixels: 4.5,
            recoil_s: 0.35,
            kick_tiles: 0.14,
            burns_corpse: true,
        },
    }
}
