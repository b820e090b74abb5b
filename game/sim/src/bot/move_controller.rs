//! Produces the inputs for one jump or fall between floors.

use crate::Input;
use crate::rules::CharacterBody;
use crate::tuning::movement::{GRAVITY_TILES_PER_S2, RELEASED_GRAVITY_TILES_PER_S2, RUN_TILES_PER_S};
use cinderkeep_engine::{Axis, Button, Vec2};

/// A scene can lag a tick behind a press, and pressing again would waste the air jump.
const JUMP_GAP_S: f32 = 0.2;
/// A move that has not left the ground by then has gone wrong.
const TAKE_OFF_S: f32 = 0.6;
/// Full speed until this near, then slower, so as not to overshoot.
const BRAKING_TILES: f32 = 0.9;
/// It brakes for where the body will be this much later.
const BRAKING_LEAD_S: f32 = 0.03;
/// How far above a landing place counts as clear of its edge.
const CLEARANCE_TILES: f32 = 0.6;
/// How high a full jump stays until it is sure to arrive, so as to clear what lies on the floor.
const FULL_JUMP_HEIGHT_TILES: f32 = 1.75;
/// How far short of its destination a body still lands on the floor.
const LEEWAY_TILES: f32 = 0.75;
/// How near to its corner a ledge jump takes off.
const LEDGE_JUMP_TILES: f32 = 0.6;
/// How long before reaching its destination's height it stops dropping through platforms.
const DROP_MARGIN_S: f32 = 0.12;

/// How a move leaves the ground. With each, the air jump is used if the body would fall short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takeoff {
    /// Off an edge, or through a platform.
    Fall,
    /// As low a jump as will do.
    ShortJump,
    /// The same, after running out from under the ledge that it goes around.
    LedgeJump,
    FullJump,
    /// A full jump, and another at its top.
    DoubleJump,
    /// It runs onto the jump pad at its corner.
    JumpPad,
}

/// A way to move between floors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub takeoff: Takeoff,
    /// To get around a ledge: it heads for this x until it has passed this y.
    pub corner: Option<Vec2>,
}

impl From<Takeoff> for Move {
    fn from(takeoff: Takeoff) -> Self {
        Self { takeoff, corner: None }
    }
}

/// One move in progress. It steers by where the body is, so it works at any tick or frame rate.
#[derive(Clone, Debug)]
pub(super) struct MoveController {
    how: Move,
    pub destination: Vec2,
    pub elapsed_s: f32,
    jumped_at_s: Option<f32>,
    has_flown: bool,
}

impl MoveController {
    pub fn new(how: Move, destination: Vec2) -> Self {
        Self { how, destination, elapsed_s: 0.0, jumped_at_s: None, has_flown: false }
    }

    pub fn steer(&mut self, body: &CharacterBody, dt: f32) -> Input {
        self.elapsed_s += dt;
        self.has_flown |= !body.grounded;
        let falls = self.how.takeoff == Takeoff::Fall;
        self.how.corner.take_if(|corner| (body.position.y > corner.y) == falls);
        let way = self.destination - body.position;

        let pressed = match self.jumped_at_s {
            None if !falls && self.how.takeoff != Takeoff::JumpPad => !self.is_under_ledge(body),
            Some(at) if self.elapsed_s - at < JUMP_GAP_S => false,
            _ => self.needs_air_jump(body, way, dt),
        };
        if pressed {
            self.jumped_at_s = Some(self.elapsed_s);
        }
        let is_high_above = way.y > CLEARANCE_TILES + body.velocity.y * DROP_MARGIN_S.max(2.0 * dt);
        Input {
            run: run_toward(self.how.corner.unwrap_or(self.destination).x, body, dt),
            jump: Button { held: pressed || self.needs_more_lift(body, way), pressed },
            drop: Button { held: !pressed && body.velocity.y >= 0.0 && is_high_above, pressed: false },
            ..Input::default()
        }
    }

    fn is_under_ledge(&self, body: &CharacterBody) -> bool {
        let is_short = |corner: Vec2| (corner.x - body.position.x).abs() > LEDGE_JUMP_TILES;
        self.how.takeoff == Takeoff::LedgeJump && body.grounded && self.how.corner.is_some_and(is_short)
    }

    fn needs_air_jump(&self, body: &CharacterBody, way: Vec2, dt: f32) -> bool {
        if body.grounded || body.air_jumps == 0 || body.velocity.y < 0.0 {
            return false;
        }
        // Use the air jump as late as possible, which carries furthest.
        let height =
            if self.how.takeoff == Takeoff::FullJump { FULL_JUMP_HEIGHT_TILES } else { CLEARANCE_TILES };
        let is_last_chance = way.y < height + body.velocity.y * dt;
        self.how.takeoff == Takeoff::DoubleJump
            || way.y < 0.0
            || is_last_chance && !glides_there(way, body.velocity.y)
    }

    fn needs_more_lift(&self, body: &CharacterBody, way: Vec2) -> bool {
        let rising = (-body.velocity.y).max(0.0);
        // The offset that remains at the top of the jump, if the button is released now.
        let coast_s = rising / RELEASED_GRAVITY_TILES_PER_S2;
        let across = (way.x.abs() - RUN_TILES_PER_S * coast_s).max(0.0);
        let from_top = Vec2::new(across, way.y + rising * coast_s / 2.0);
        let wants_height =
            matches!(self.how.takeoff, Takeoff::FullJump | Takeoff::DoubleJump) && way.x.abs() > LEEWAY_TILES;
        wants_height
            || from_top.y < CLEARANCE_TILES
            || !glides_there(from_top - Vec2::Y * CLEARANCE_TILES, 0.0)
    }

    /// Whether the body has landed, there or elsewhere, or never took off.
    pub fn is_done(&self, body: &CharacterBody) -> bool {
        body.grounded && (self.has_flown || self.elapsed_s > TAKE_OFF_S)
    }
}

/// Whether a body that falls at `speed` covers `way.x` before it has fallen `way.y`.
fn glides_there(way: Vec2, speed: f32) -> bool {
    let seconds = (way.x.abs() - LEEWAY_TILES).max(0.0) / RUN_TILES_PER_S;
    (speed + GRAVITY_TILES_PER_S2 * seconds / 2.0) * seconds <= way.y
}

/// The stick position that stops `body` at `x`, when it is next set `dt` later.
pub(super) fn run_toward(x: f32, body: &CharacterBody, dt: f32) -> Axis {
    let tiles = x - body.position.x - body.velocity.x * BRAKING_LEAD_S;
    Axis::new(tiles / BRAKING_TILES.max(2.0 * RUN_TILES_PER_S * dt))
}
