//! A character's weapons.

use crate::tuning::weapons::{Rays, SPREAD_FROM_HEAT};
use crate::{Map, WeaponKind};
use cinderkeep_engine::{Angle, Networked, Random, Ray, Tick, Vec2};

const _: () = assert!(WeaponKind::ALL.len() <= u8::BITS as usize, "widen `Weapon::collected`");

/// The rifle, which everyone always has.
impl Default for WeaponKind {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl WeaponKind {
    /// The least time between two shots, whatever the weapon.
    pub(crate) const SHORTEST_INTERVAL_MS: u32 = {
        let (mut shortest, mut at) = (u32::MAX, 0);
        while at < Self::ALL.len() {
            let interval_ms = Self::ALL[at].tuning().interval_ms;
            if interval_ms < shortest {
                shortest = interval_ms;
            }
            at += 1;
        }
        shortest
    };

    /// What maps and players call it, in lower case.
    pub fn name(self) -> &'static str {
        self.tuning().name
    }

    /// The rays of a shot from `origin` toward `aim`. Each ends at the first wall or at the weapon's range.
    pub fn rays(self, map: &Map, origin: Vec2, aim: Vec2) -> impl Iterator<Item = Ray> {
        self.tuning().rays.into_iter().flat_map(move |fan| fan.cast(map, origin, aim))
    }

    pub(crate) fn pierces(self) -> bool {
        self.tuning().rays.is_some_and(|fan| fan.pierce)
    }
}

impl Rays {
    /// How far a ray goes along the unit vector `direction` if nothing stops it.
    pub fn range_along(self, direction: Vec2) -> f32 {
        let to_box = |sides| (Vec2::from(sides) / direction.abs()).min_element();
        self.range_box_tiles.map_or(self.range_tiles, to_box).min(self.range_tiles)
    }

    pub(crate) fn cast(self, map: &Map, origin: Vec2, aim: Vec2) -> impl Iterator<Item = Ray> {
        let gaps = f32::from(self.count - 1);
        (0..self.count).map(move |index| {
            let degrees = (f32::from(index) - gaps / 2.0) * self.spread_degrees / gaps.max(1.0);
            let way = Angle::from_degrees(degrees).direction().rotate((aim - origin).normalize_or(Vec2::X));
            let mut ray = Ray::new(origin, way, 0.0);
            ray.length = self.range_along(ray.direction);
            Ray { length: map.raycast(ray).unwrap_or(ray.length), ..ray }
        })
    }
}

/// A character's weapons, which share one heat value. The default is a rifle, cold and ready.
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
    /// Counts its shots, and seeds the spread. A tick would not do, since the server may apply a press late.
    #[net(owner_only)]
    pub(crate) shots: u8,
    /// A bit for each kind that was picked up.
    #[net(owner_only)]
    collected: u8,
    /// The rounding error of the last cooldown, in thousandths of a tick.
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

    /// How far a shot can stray to either side at this heat.
    pub fn spread_degrees(&self) -> f32 {
        self.kind.tuning().hot_spread_degrees
            * ((self.heat - SPREAD_FROM_HEAT) / (1.0 - SPREAD_FROM_HEAT)).max(0.0)
    }

    /// Where the shot that was just fired from `muzzle` toward `aim` really goes.
    pub(crate) fn aim_with_spread(&self, muzzle: Vec2, aim: Vec2) -> Vec2 {
        let degrees = Random::new(self.shots.into()).range(-1.0..1.0) * self.spread_degrees();
        if degrees == 0.0 {
            aim
        } else {
            muzzle + Angle::from_degrees(degrees).direction().rotate(aim - muzzle)
        }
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
