//! What a character fires with.

use crate::Map;
use crate::tuning::weapons::{self, Rays, WeaponTuning};
use cinderkeep_engine::{Angle, Networked, Ray, Tick, Vec2};

/// A type of weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Networked)]
pub enum WeaponKind {
    /// Everyone always has it.
    #[default]
    Rifle,
    /// A fan of pellets.
    Scattergun,
    /// A beam that pierces characters.
    Lance,
    /// Launches a [`Firebomb`](crate::Firebomb).
    Firebomb,
}

impl WeaponKind {
    /// In the order of their keys, which is that of `kind as usize`.
    pub const ALL: [Self; 4] = [Self::Rifle, Self::Scattergun, Self::Lance, Self::Firebomb];

    /// What maps and players call it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rifle => "rifle",
            Self::Scattergun => "scattergun",
            Self::Lance => "lance",
            Self::Firebomb => "firebomb",
        }
    }

    /// How it fires.
    pub fn tuning(self) -> WeaponTuning {
        match self {
            Self::Rifle => weapons::RIFLE,
            Self::Scattergun => weapons::SCATTERGUN,
            Self::Lance => weapons::LANCE,
            Self::Firebomb => weapons::FIREBOMB,
        }
    }

    /// The lines of a shot from `origin` toward `aim`, each as far as the first wall or its range.
    pub fn rays(self, map: &Map, origin: Vec2, aim: Vec2) -> impl Iterator<Item = Ray> {
        self.tuning().rays.into_iter().flat_map(move |fan| fan.cast(map, origin, aim))
    }

    pub(crate) fn pierces(self) -> bool {
        self.tuning().rays.is_some_and(|fan| fan.pierce)
    }
}

impl Rays {
    pub(crate) fn cast(self, map: &Map, origin: Vec2, aim: Vec2) -> impl Iterator<Item = Ray> {
        let gaps = f32::from(self.count - 1);
        (0..self.count).map(move |index| {
            let degrees = (f32::from(index) - gaps / 2.0) * self.spread_degrees / gaps.max(1.0);
            let way = Angle::from_degrees(degrees).direction().rotate((aim - origin).normalize_or(Vec2::X));
            let ray = Ray::new(origin, way, self.range_tiles);
            Ray { length: map.raycast(ray).unwrap_or(ray.length), ..ray }
        })
    }
}

/// A character's weapons and their one heat. The default is a rifle, cold and ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Weapon {
    /// The one in hand.
    pub kind: WeaponKind,
    /// From 0 to 1. Finer than positions, since at 128 Hz a tick cools by little more than 1/256.
    #[net(precision = 1.0 / 4096.0, smooth)]
    pub heat: f32,
    /// Locked until the heat is back at 0.
    pub overheated: bool,
    /// The first tick at which it can fire. Only its owner is told.
    #[net(owner_only)]
    pub next_shot: Tick,
    /// A bit for each kind that was picked up.
    #[net(owner_only)]
    collected: u8,
    /// What the last cooldown lost by being whole ticks, in thousandths of a tick.
    #[net(owner_only)]
    pub(crate) cooldown_remainder: u32,
    #[net(owner_only)]
    pub(crate) cools_from: Tick,
    /// The trigger was pressed during the cooldown.
    #[net(owner_only)]
    pub(crate) shot_wanted: bool,
}

impl Weapon {
    /// Whether `kind` can be drawn. Only the owner is told of any but the rifle.
    pub fn carries(&self, kind: WeaponKind) -> bool {
        kind == WeaponKind::Rifle || self.collected >> kind as u8 & 1 == 1
    }

    /// Adds `kind` to those carried, and puts it in hand.
    pub fn give(&mut self, kind: WeaponKind) {
        self.collect(kind);
        self.kind = kind;
    }

    pub(crate) fn collect(&mut self, kind: WeaponKind) {
        self.collected |= 1 << kind as u8;
    }
}
