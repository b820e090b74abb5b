//! Aiming, with a person's lag and error.

use super::BotContext;
use super::ballistics::Throw;
use crate::WeaponKind;
use crate::tuning::bot::combat::{AIM_ERROR_S, ON_TARGET_DEGREES, SETTLE_S};
use cinderkeep_engine::{Angle, PlayerId, Random, Vec2};

/// The cursor is never nearer, or a step would swing the weapon around.
const NEAREST_CURSOR_TILES: f32 = 4.0;
/// With the cursor this far off, the direction holds even if the input applies some steps later.
const FAR_CURSOR_TILES: f32 = 40.0;
/// Below this speed, a bot with no target keeps facing the same way.
const HEADING_TILES_PER_S: f32 = 3.0;

pub(super) struct AimResult {
    pub cursor: Vec2,
    /// Whether the aim has reached where the bot wants it, error included.
    pub is_on_target: bool,
    /// With a launcher in hand, the throw that it means to make.
    pub throw: Option<Throw>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    angle: Angle,
    /// It follows a steady course exactly, and a change of course late.
    estimate: Option<Target>,
    /// From −1 to 1, as a share of the largest aim error.
    error: f32,
    error_left_s: f32,
}

/// An enemy, or the keg beside one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub player: PlayerId,
    pub position: Vec2,
    pub velocity: Vec2,
}

impl Aim {
    /// Looks the way that the bot is going.
    pub fn rest(&mut self, context: &BotContext<'_>) -> Vec2 {
        self.estimate = None;
        let speed = context.me.velocity.x;
        let side = if speed.abs() > HEADING_TILES_PER_S { speed } else { self.angle.direction().x };
        self.turn(context, Angle::of(Vec2::X * side), 0.0)
    }

    /// Turns toward `way` with no target, as for a throw.
    pub fn point(&mut self, context: &BotContext<'_>, way: Angle) -> Vec2 {
        self.estimate = None;
        self.turn(context, way, FAR_CURSOR_TILES)
    }

    pub fn track(&mut self, context: &BotContext<'_>, target: Target, random: &mut Random) -> AimResult {
        let Target { position, velocity, .. } = self.follow(context, target);
        self.update_error(context, random);
        let me = context.me;
        let throws = me.weapon.kind == WeaponKind::Firebomb;
        let throw = throws.then(|| Throw::at(context, position, velocity)).flatten();
        // Lead by the aim's smoothing lag, and by the tick that passes before the shot.
        let way = position - me.muzzle() + (velocity - me.velocity) * SETTLE_S + velocity * context.dt;
        let error_degrees = context.skill.aim_error_degrees
            + (context.skill.aim_error_tiles / way.length().max(NEAREST_CURSOR_TILES)).to_degrees();
        let wanted = Angle::of(throw.map_or(way, |throw| throw.velocity))
            + Angle::from_degrees(self.error * error_degrees);
        let cursor = self.turn(context, wanted, way.length());
        AimResult { cursor, is_on_target: (wanted - self.angle).degrees().abs() < ON_TARGET_DEGREES, throw }
    }

    fn follow(&mut self, context: &BotContext<'_>, target: Target) -> Target {
        self.estimate.take_if(|estimate| estimate.player != target.player);
        let first = Target { velocity: Vec2::ZERO, ..target };
        let (estimate, share) =
            (self.estimate.get_or_insert(first), context.smoothing(context.skill.tracking_s));
        estimate.velocity = estimate.velocity.lerp(target.velocity, share);
        estimate.position = (estimate.position + estimate.velocity * context.dt).lerp(target.position, share);
        *estimate
    }

    fn update_error(&mut self, context: &BotContext<'_>, random: &mut Random) {
        self.error_left_s -= context.dt;
        if self.error_left_s <= 0.0 {
            self.error = random.range(-1.0..1.0);
            self.error_left_s = random.range(AIM_ERROR_S);
        }
    }

    /// Turns toward `wanted`, and returns the cursor, at about `distance`.
    fn turn(&mut self, context: &BotContext<'_>, wanted: Angle, distance: f32) -> Vec2 {
        let most = context.skill.turn_degrees_per_s * context.dt;
        let degrees = (wanted - self.angle).degrees() * context.smoothing(SETTLE_S);
        self.angle = self.angle + Angle::from_degrees(degrees.min(most).max(-most));
        context.me.muzzle() + self.angle.direction() * distance.max(NEAREST_CURSOR_TILES)
    }
}
