//! A bot's hand and eye, with a person's faults.

use super::Senses;
use super::ballistics::Throw;
use crate::tuning::bot::gunnery::{AIM_ERROR_S, ON_TARGET_DEGREES, SETTLE_S};
use crate::{PlayerCharacter, WeaponKind};
use cinderkeep_engine::{Angle, PlayerId, Random, Vec2};

/// The cursor is never nearer, or a step would swing the weapon around.
const NEAREST_CURSOR_TILES: f32 = 4.0;
/// With the cursor this far off, the direction holds even if the input applies some steps later.
const FAR_CURSOR_TILES: f32 = 40.0;
/// A slower bot with no target goes on looking the way it did.
const HEADING_TILES_PER_S: f32 = 3.0;

/// Where a bot points in one call.
pub(super) struct Bearing {
    pub cursor: Vec2,
    /// Whether it believes that it is on its target.
    pub is_on_target: bool,
    /// With a launcher in hand, the throw that it means to make.
    pub throw: Option<Throw>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    gaze: Angle,
    belief: Option<Belief>,
    /// From −1 to 1, of the most that it strays.
    error: f32,
    error_left_s: f32,
}

/// Where a bot takes its target to be. It follows a steady course exactly, and a swerve late.
#[derive(Clone, Copy, Debug)]
struct Belief {
    target: PlayerId,
    position: Vec2,
    velocity: Vec2,
}

impl Aim {
    /// Looks the way that the bot is going.
    pub fn rest(&mut self, senses: &Senses<'_>) -> Vec2 {
        self.belief = None;
        let speed = senses.me.velocity.x;
        let side = if speed.abs() > HEADING_TILES_PER_S { speed } else { self.gaze.direction().x };
        self.turn(senses, Angle::of(Vec2::X * side), 0.0)
    }

    /// Turns toward `way`, which is no enemy's.
    pub fn point(&mut self, senses: &Senses<'_>, way: Angle) -> Vec2 {
        self.belief = None;
        self.turn(senses, way, FAR_CURSOR_TILES)
    }

    pub fn track(&mut self, senses: &Senses<'_>, enemy: &PlayerCharacter, random: &mut Random) -> Bearing {
        let Belief { position, velocity, .. } = self.follow(senses, enemy);
        self.waver(senses, random);
        let me = senses.me;
        let throws = me.weapon.kind == WeaponKind::Firebomb;
        let throw = throws.then(|| Throw::at(senses, position, velocity)).flatten();
        // Ahead by as much as the hand trails, and by the tick that passes before the shot.
        let way = position - me.muzzle() + (velocity - me.velocity) * SETTLE_S + velocity * senses.dt;
        let stray_degrees = senses.skill.aim_error_degrees
            + (senses.skill.aim_error_tiles / way.length().max(NEAREST_CURSOR_TILES)).to_degrees();
        let wanted = Angle::of(throw.map_or(way, |throw| throw.velocity))
            + Angle::from_degrees(self.error * stray_degrees);
        let cursor = self.turn(senses, wanted, way.length());
        Bearing { cursor, is_on_target: (wanted - self.gaze).degrees().abs() < ON_TARGET_DEGREES, throw }
    }

    fn follow(&mut self, senses: &Senses<'_>, enemy: &PlayerCharacter) -> Belief {
        self.belief.take_if(|belief| belief.target != enemy.owner);
        let first = Belief { target: enemy.owner, position: enemy.position, velocity: Vec2::ZERO };
        let (belief, share) = (self.belief.get_or_insert(first), senses.catch_up(senses.skill.tracking_s));
        belief.velocity = belief.velocity.lerp(enemy.velocity, share);
        belief.position = (belief.position + belief.velocity * senses.dt).lerp(enemy.position, share);
        *belief
    }

    fn waver(&mut self, senses: &Senses<'_>, random: &mut Random) {
        self.error_left_s -= senses.dt;
        if self.error_left_s <= 0.0 {
            self.error = random.range(-1.0..1.0);
            self.error_left_s = random.range(AIM_ERROR_S);
        }
    }

    /// Turns toward `wanted`, and returns the cursor, at about `distance`.
    fn turn(&mut self, senses: &Senses<'_>, wanted: Angle, distance: f32) -> Vec2 {
        let most = senses.skill.turn_degrees_per_s * senses.dt;
        let degrees = (wanted - self.gaze).degrees() * senses.catch_up(SETTLE_S);
        self.gaze = self.gaze + Angle::from_degrees(degrees.min(most).max(-most));
        senses.me.muzzle() + self.gaze.direction() * distance.max(NEAREST_CURSOR_TILES)
    }
}
