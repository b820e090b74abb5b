//! Loose bodies, and the goals that they are thrown into.

use crate::tuning::{PRECISION, props};
use crate::{Map, Motion, PlayerCharacter, PropKind, Team};
use cinderkeep_engine::{Custody, HitShape, Networked, PlayerId, Ref, Tick, Vec2, World};

/// A crate or an orb. Whoever handles it predicts it.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Prop {
    /// Its shape and weight.
    pub kind: PropKind,
    /// Where it is and how it moves.
    pub motion: Motion,
    /// Who holds it, and who last moved it.
    pub custody: Custody,
    /// Where it starts, and comes back to from a goal.
    #[net(precision = PRECISION)]
    pub home: Vec2,
    /// How often it has come back.
    #[net(teleport)]
    pub returns: u8,
    /// Until then it has just been thrown or struck, and goes first in a tight budget.
    #[net(owner_only)]
    pub(crate) fresh_until: Tick,
    /// Who has just thrown it, and until when that counts.
    #[net(owner_only)]
    pub(crate) thrower: Option<PlayerId>,
    #[net(owner_only)]
    pub(crate) thrown_until: Tick,
    /// It was in a goal while held, and so cannot enter it loose.
    #[net(owner_only)]
    pub(crate) was_carried_in: bool,
}

impl Prop {
    /// A prop that is about to settle at `home`.
    pub fn new(kind: PropKind, home: Vec2) -> Self {
        let (custody, returns, fresh_until, thrower, thrown_until, was_carried_in) = Default::default();
        Self {
            kind,
            motion: Motion::at(home),
            custody,
            home,
            returns,
            fresh_until,
            thrower,
            thrown_until,
            was_carried_in,
        }
    }

    /// What shots hit and feet stand on.
    pub fn hit_shape(&self) -> HitShape {
        self.shape_of_size(self.kind.half_size())
    }

    pub(crate) fn shape_of_size(&self, half_size: f32) -> HitShape {
        let centre = self.motion.position;
        match self.kind {
            PropKind::Crate => HitShape::rectangle(centre, Vec2::splat(half_size)).rotated(self.motion.angle),
            PropKind::Orb => HitShape::circle(centre, half_size),
        }
    }

    /// The one that `player` holds.
    pub fn held_by(world: &World, player: PlayerId) -> Option<(Ref<Self>, &Self)> {
        world.iter::<Self>().find(|(_, prop)| prop.custody.holder() == Some(player))
    }

    pub(crate) fn stops_shots_of(&self, shooter: PlayerId) -> bool {
        self.custody.holder() != Some(shooter)
    }

    pub(crate) fn send_home(&mut self) {
        self.custody.clear();
        *self = Self {
            custody: self.custody,
            returns: self.returns.wrapping_add(1),
            ..Self::new(self.kind, self.home)
        };
    }

    pub(crate) fn priority(&self, now: Tick) -> f32 {
        if now < self.fresh_until { props::FRESH_PRIORITY } else { props::USUAL_PRIORITY }
    }
}

/// The prop that a grab is meant for, as its player saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub struct Reach {
    /// Which.
    pub prop: Ref<Prop>,
    /// Its custody's sequence number.
    pub sequence: u16,
}

impl Reach {
    /// What to send in every input. While the client shows a prop held, this goes on naming the grab that
    /// took it, so that a second press can still take it if the server has refused the first.
    pub fn for_input(map: &Map, world: &World, character: &PlayerCharacter) -> Option<Self> {
        let held = Prop::held_by(world, character.owner);
        held.map(|(prop, it)| Self { prop, sequence: it.custody.sequence().wrapping_sub(1) })
            .or_else(|| Self::nearest(map, world, character))
    }

    /// For the nearest prop that `character` could take, if its hands are empty.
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

/// A side's goal: a rectangle of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Whose it is.
    pub team: Team,
    /// Its top left corner.
    pub min: Vec2,
    /// Its bottom right corner.
    pub max: Vec2,
}

impl Goal {
    /// Whether `point` is inside.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Whether it can be scored in, which takes someone on its side.
    pub fn is_open(&self, world: &World) -> bool {
        world.iter::<crate::PlayerSession>().any(|(_, session)| session.team == self.team)
    }
}
