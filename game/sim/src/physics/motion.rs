//! A prop's kind, and its physical state.

use crate::tuning::physics::{CRATE, KEG, MAX_RADIANS_PER_S, MAX_TILES_PER_S, Material, ORB, precision};
use cinderkeep_engine::{Angle, Networked, Vec2};

/// A prop's shape and material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Networked)]
pub enum PropKind {
    /// A square.
    #[default]
    Crate,
    /// A disc.
    Orb,
    /// A square that explodes.
    Keg,
}

impl std::fmt::Display for PropKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["crate", "orb", "keg"][*self as usize])
    }
}

impl PropKind {
    /// Map packages store a kind's place in this list, so a new one goes last.
    pub const ALL: [Self; 3] = [Self::Crate, Self::Orb, Self::Keg];

    /// Half its side, or its radius, in tiles.
    pub fn half_size(self) -> f32 {
        self.material().half_size_tiles
    }

    pub fn mass(self) -> f32 {
        self.material().mass
    }

    pub(super) fn material(self) -> Material {
        match self {
            Self::Crate => CRATE,
            Self::Orb => ORB,
            Self::Keg => KEG,
        }
    }

    pub(super) fn inertia(self) -> f32 {
        let share = match self {
            Self::Crate | Self::Keg => 2.0 / 3.0,
            Self::Orb => 0.5,
        };
        share * self.mass() * self.half_size() * self.half_size()
    }
}

/// All that the solver keeps of a prop between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Motion {
    #[net(precision = precision::TILES, smooth)]
    pub position: Vec2,
    #[net(precision = precision::TURNS, smooth)]
    pub angle: Angle,
    /// In tiles a second.
    #[net(precision = precision::TILES_PER_S, owner_only)]
    pub velocity: Vec2,
    /// In radians a second, from +x toward +y.
    #[net(precision = precision::RADIANS_PER_S, owner_only)]
    pub spin: f32,
    /// For how many of the solver's steps it has hardly moved.
    #[net(owner_only)]
    pub(super) calm_steps: u8,
    /// It sleeps on a character, and so must wake when that moves.
    #[net(owner_only)]
    pub(super) leans_on_pusher: bool,
    /// At rest: nothing here changes until it wakes.
    pub asleep: bool,
}

impl Motion {
    /// Upright, still and awake.
    pub fn at(position: Vec2) -> Self {
        Self { position, ..Self::default() }
    }

    /// Wakes it, and restarts its sleep timer.
    pub fn wake(&mut self) {
        (self.asleep, self.calm_steps, self.leans_on_pusher) = (false, 0, false);
    }

    /// Wakes it with an `impulse`, in crates × tiles a second, at a `point` of the map.
    pub fn kick(&mut self, kind: PropKind, impulse: Vec2, point: Vec2) {
        self.wake();
        self.velocity += impulse / kind.mass();
        self.spin += (point - self.position).perp_dot(impulse) / kind.inertia();
        self.limit_speed();
    }

    pub(super) fn limit_speed(&mut self) {
        let velocity = self.velocity.clamp_length_max(MAX_TILES_PER_S);
        self.velocity = if velocity.is_finite() { velocity } else { Vec2::ZERO };
        self.spin =
            if self.spin.is_nan() { 0.0 } else { self.spin.clamp(-MAX_RADIANS_PER_S, MAX_RADIANS_PER_S) };
    }

    pub(super) fn fall_asleep(&mut self) {
        *self = Self { angle: self.angle, asleep: true, ..Self::at(self.position) };
    }
}
