//! A character's chain hook.

use crate::tuning::{PRECISION, hook::RANGE_TILES};
use crate::{Map, PlayerCharacter, Prop};
use cinderkeep_engine::{Networked, PlayerId, Ray, Ref, Tick, Vec2, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub enum Hook {
    #[default]
    Stowed,
    Flying {
        #[net(precision = PRECISION, smooth)]
        tip: Vec2,
        /// Where it runs out of chain.
        #[net(precision = PRECISION)]
        end: Vec2,
    },
    OnStone {
        #[net(precision = PRECISION)]
        anchor: Vec2,
    },
    OnCharacter {
        target: Ref<PlayerCharacter>,
        until: Tick,
    },
    OnProp {
        prop: Ref<Prop>,
        until: Tick,
    },
}

impl Hook {
    /// Where the chain ends, if it is out.
    pub fn tip(self, world: &World) -> Option<Vec2> {
        match self {
            Self::Stowed => None,
            Self::Flying { tip, .. } | Self::OnStone { anchor: tip } => Some(tip),
            Self::OnCharacter { target, .. } => world.get(target).map(|it| it.position),
            Self::OnProp { prop, .. } => world.get(prop).map(|it| it.motion.position),
        }
    }

    /// The stone that a throw from `origin` toward `aim` catches, if no body is in the way.
    pub fn anchor_toward(map: &Map, origin: Vec2, aim: Vec2) -> Option<Vec2> {
        let ray = Self::path(origin, aim);
        let (distance, cell) = map.first_solid(ray)?;
        (!map.is_unhookable(cell.x, cell.y)).then(|| ray.point_at(distance))
    }

    pub(crate) fn path(origin: Vec2, aim: Vec2) -> Ray {
        Ray::new(origin, (aim - origin).normalize_or(Vec2::X), RANGE_TILES)
    }
}

/// A flying hook met something. Its owner predicts this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct HookImpact {
    pub owner: PlayerId,
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// If not, it glanced off.
    pub has_caught: bool,
}
