//! A player's body in the world.

use crate::tuning::{PRECISION, body, movement};
use crate::{Hook, Map, PlayerSession, Team, Weapon};
use cinderkeep_engine::{Angle, HitShape, Networked, PlayerId, Ref, Tick, Vec2};

/// The visible part of a player, which lives from spawn to death. Its owner predicts it.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct PlayerCharacter {
    #[net(owner)]
    pub owner: PlayerId,
    /// The owner's session, which every peer starts first.
    #[net(requires)]
    pub session: Ref<PlayerSession>,
    /// The owner's side. Changing sides makes a new character.
    pub team: Team,
    #[net(precision = PRECISION, smooth)]
    pub position: Vec2,
    /// In tiles a second.
    #[net(precision = PRECISION)]
    pub velocity: Vec2,
    /// Where the weapon points. Shots use the exact aim of their tick, before it is rounded.
    #[net(precision = 1.0 / 1024.0, smooth)]
    pub aim: Angle,
    /// From [`Self::MAX_HEALTH`] down. At 0 the character is despawned.
    pub health: u8,
    pub armour: u8,
    /// Until this tick it deals more damage.
    pub fury_until: Tick,
    pub grounded: bool,
    /// The jumps left before it must land.
    pub air_jumps: u8,
    /// The first tick at which it can be hurt.
    pub protected_until: Tick,
    pub weapon: Weapon,
    pub hook: Hook,
    /// The first tick at which its hook can catch a character.
    #[net(owner_only)]
    pub(crate) next_catch: Tick,
    /// When it last slashed.
    #[net(owner_only)]
    pub(crate) slashed_at: Option<Tick>,
    #[net(owner_only)]
    pub(crate) coyote_until: Tick,
    #[net(owner_only)]
    pub(crate) jump_wanted_until: Tick,
    /// A blow, a hook, a jump pad or a ramp has thrown it, and it has neither landed nor jumped since.
    #[net(owner_only)]
    pub(crate) flung: bool,
    /// It has swung on its hook, and has not slowed to running speed since.
    #[net(owner_only)]
    pub(crate) has_momentum: bool,
    #[net(owner_only)]
    pub(crate) next_burn: Tick,
    /// The enemy who gets the kill if it dies before `credit_until`.
    #[net(owner_only)]
    pub(crate) last_attacker: Option<PlayerId>,
    #[net(owner_only)]
    pub(crate) credit_until: Tick,
}

impl PlayerCharacter {
    /// Half the box that collides with the map.
    pub const HALF_SIZE: Vec2 = body::HALF_SIZE_TILES;
    pub const MAX_HEALTH: u8 = body::MAX_HEALTH;

    pub(crate) fn new(id: Ref<PlayerSession>, session: &PlayerSession, position: Vec2) -> Self {
        Self {
            owner: session.player,
            session: id,
            team: session.team,
            position,
            velocity: Vec2::ZERO,
            aim: Angle::default(),
            health: Self::MAX_HEALTH,
            armour: 0,
            fury_until: Tick::default(),
            grounded: false,
            air_jumps: movement::AIR_JUMPS,
            protected_until: Tick::default(),
            weapon: Weapon::default(),
            hook: Hook::Stowed,
            next_catch: Tick::default(),
            slashed_at: None,
            coyote_until: Tick::default(),
            jump_wanted_until: Tick::default(),
            flung: false,
            has_momentum: false,
            next_burn: Tick::default(),
            last_attacker: None,
            credit_until: Tick::default(),
        }
    }

    /// Where shots hit it: the capsule that fills its box.
    pub fn hit_shape(&self) -> HitShape {
        self.shape_of_size(Self::HALF_SIZE)
    }

    pub(crate) fn shape_of_size(&self, half_size: Vec2) -> HitShape {
        HitShape::capsule(self.position, half_size.y, half_size.x)
    }

    /// Where its shots start, whatever the aim.
    pub fn muzzle(&self) -> Vec2 {
        self.position - Vec2::Y * body::MUZZLE_HEIGHT_TILES
    }

    /// The middle of the bottom of its box.
    pub fn feet(&self) -> Vec2 {
        self.position + Vec2::Y * Self::HALF_SIZE.y
    }

    /// Whether it is an enemy of `player`, who is on `team`.
    pub fn opposes(&self, player: PlayerId, team: Team) -> bool {
        self.owner != player && self.team.opposes(team)
    }

    /// The point of its box that is nearest to `point`.
    pub(crate) fn nearest_point(&self, point: Vec2) -> Vec2 {
        point.min(self.position + Self::HALF_SIZE).max(self.position - Self::HALF_SIZE)
    }

    /// No camera shows what is below the map, so from there nobody attacks or hangs on.
    pub(crate) fn has_fallen_out(&self, map: &Map) -> bool {
        self.feet().y > map.height() as f32
    }

    /// Every attack does this.
    pub(crate) fn end_protection(&mut self, now: Tick) {
        self.protected_until = self.protected_until.min(now);
    }

    /// Throws it through the air.
    pub(crate) fn knock_back(&mut self, push: Vec2) {
        // Cancel the fall first, or a push from below would only slow it.
        if push.y < 0.0 {
            self.velocity.y = self.velocity.y.min(0.0);
        }
        self.velocity = (self.velocity + push).clamp_length_max(movement::MAX_FLUNG_TILES_PER_S);
        (self.flung, self.grounded) = (true, false);
    }

    /// Whether spawn protection still holds at `tick`.
    pub fn is_protected(&self, tick: Tick) -> bool {
        tick < self.protected_until
    }
}
