//! Pickups.

use crate::WeaponKind;
use crate::tuning::{PRECISION, pickup};
use cinderkeep_engine::{Networked, Tick, Vec2};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub enum PickupKind {
    /// Health, to those who are hurt.
    Health,
    /// A weapon, to those who lack it.
    Weapon(WeaponKind),
    /// Armour, to those whose own is not whole.
    Armour,
    /// The power-up: more damage, for a while.
    Fury,
}

impl PickupKind {
    /// Every kind that a map can hold, with each weapon but the rifle. Map packages store a kind's place in this list,
    /// so a new one goes last.
    pub const ALL: [Self; WeaponKind::ALL.len() + 2] = [
        Self::Health,
        Self::Weapon(WeaponKind::Scattergun),
        Self::Weapon(WeaponKind::Lance),
        Self::Weapon(WeaponKind::Firebomb),
        Self::Armour,
        Self::Fury,
    ];

    /// What maps and players call it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Health => "health",
            Self::Weapon(kind) => kind.name(),
            Self::Armour => "armour",
            Self::Fury => "fury",
        }
    }

    pub fn return_s(self) -> f32 {
        match self {
            Self::Health => pickup::HEALTH_RETURN_S,
            Self::Weapon(_) => pickup::WEAPON_RETURN_S,
            Self::Armour => pickup::ARMOUR_RETURN_S,
            Self::Fury => pickup::FURY_RETURN_S,
        }
    }
}

impl fmt::Display for PickupKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A pickup on the map, which respawns after it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Pickup {
    pub kind: PickupKind,
    /// Its centre, a little above the floor.
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// When it respawns. `None` while it is available.
    pub returns_at: Option<Tick>,
}
