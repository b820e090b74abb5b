//! Props: physics objects that players push, carry and throw.

use crate::tuning::{PRECISION, props};
use crate::{Map, Motion, PlayerCharacter, PropKind};
use cinderkeep_engine::{Custody, HitShape, Networked, PlayerId, Ref, Tick, Vec2, World};

/// A crate, an orb or a keg. Whoever handles it predicts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Prop {
    pub kind: PropKind,
    pub motion: Motion,
    /// Who holds it, and who last moved it.
    pub custody: Custody,
    /// Where it starts, and comes back to from a goal.
    #[net(precision = PRECISION)]
    pub home: Vec2,
    /// How often it has been sent home. A change stops clients from interpolating the jump.
    #[net(teleport)]
    pub returns: u8,
    /// Set once a keg is lit.
    pub fuse: Option<Fuse>,
    /// Until this tick it has a high send priority, because it was just thrown or hit.
    #[net(owner_only)]
    pub(crate) fresh_until: Tick,
    /// The last thrower, who cannot stand on it before `thrown_until`.
    #[net(owner_only)]
    pub(crate) thrower: Option<PlayerId>,
    #[net(owner_only)]
    pub(crate) thrown_until: Tick,
    /// Until this tick it hurts the thrower's enemies.
    #[net(owner_only)]
    pub(crate) hurts_until: Tick,
    /// It was carried into a goal, so releasing it there does not score.
    #[net(owner_only)]
    pub(crate) was_carried_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Fuse {
    /// Who the blast will belong to.
    pub lit_by: PlayerId,
    pub ends: Tick,
}

/// The respawn timer of a keg that has exploded.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub(crate) struct KegRespawn {
    #[net(precision = PRECISION)]
    pub home: Vec2,
    pub due: Tick,
}

impl Prop {
    /// A prop that is about to settle at `home`.
    pub fn new(kind: PropKind, home: Vec2) -> Self {
        Self { kind, motion: Motion::at(home), home, ..Self::default() }
    }

    /// The shape that shots hit and characters stand on.
    pub fn hit_shape(&self) -> HitShape {
        self.shape_of_size(self.kind.half_size())
    }

    pub(crate) fn shape_of_size(&self, half_size: f32) -> HitShape {
        let centre = self.motion.position;
        match self.kind {
            PropKind::Crate | PropKind::Keg => {
                HitShape::rectangle(centre, Vec2::splat(half_size)).rotated(self.motion.angle)
            }
            PropKind::Orb => HitShape::circle(centre, half_size),
        }
    }

    pub fn held_by(world: &World, player: PlayerId) -> Option<(Ref<Self>, &Self)> {
        world.iter::<Self>().find(|(_, prop)| prop.custody.holder() == Some(player))
    }

    pub(crate) fn stops_shots_of(&self, shooter: PlayerId) -> bool {
        self.custody.holder() != Some(shooter)
    }

    /// Lights it, if it is a keg. A burning fuse is only shortened, and stays with whoever lit it.
    pub(crate) fn light(&mut self, lit_by: PlayerId, ends: Tick) {
        if self.kind == PropKind::Keg {
            let fuse = self.fuse.get_or_insert(Fuse { lit_by, ends });
            fuse.ends = fuse.ends.min(ends);
        }
    }

    pub(crate) fn send_home(&mut self) {
        self.custody.clear();
        let (custody, returns) = (self.custody, self.returns.wrapping_add(1));
        *self = Self { custody, returns, ..Self::new(self.kind, self.home) };
    }

    pub(crate) fn priority(&self, now: Tick) -> f32 {
        if now < self.fresh_until { props::FRESH_PRIORITY } else { props::USUAL_PRIORITY }
    }
}

/// The prop that a grab is meant for, as its player saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub struct Reach {
    pub prop: Ref<Prop>,
    pub sequence: u16,
}

impl Reach {
    /// The value to send in every input. While the client predicts that it holds a prop, this keeps naming
    /// the grab that took it, so that a second press can still take it if the server refused the first.
    pub fn for_input(map: &Map, world: &World, character: &PlayerCharacter) -> Option<Self> {
        let held = Prop::held_by(world, character.owner);
        held.map(|(prop, it)| Self { prop, sequence: it.custody.sequence().wrapping_sub(1) })
            .or_else(|| Self::nearest(map, world, character))
    }

    /// Names the nearest prop that `character` could grab, if its hands are empty.
    pub fn nearest(map: &Map, world: &World, character: &PlayerCharacter) -> Option<Self> {
        let distance = |prop: &Prop| prop.motion.position.distance(character.muzzle());
        let loose = world
            .iter::<Prop>()
            .filter(|(_, it)| it.custody.holder().is_none() && distance(it) <= props::REACH_TILES)
            .filter(|(_, it)| map.is_clear_between(character.muzzle(), it.motion.position));
        let (prop, nearest) =
            loose.min_by(|first, second| distance(first.1).total_cmp(&distance(second.1)))?;
        Prop::held_by(world, character.owner)
            .is_none()
            .then_some(Self { prop, sequence: nearest.custody.sequence() })
    }
}
