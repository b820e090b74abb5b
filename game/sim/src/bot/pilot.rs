//! Works the controls to get from one foothold to the next.

use crate::Input;
use crate::rules::Body;
use cinderkeep_engine::{Axis, Button, Vec2};

/// A scene can lag a tick behind a press, and pressing again would waste the air jump.
const JUMP_GAP_S: f32 = 0.2;
/// A move that takes longer has gone wrong.
const PATIENCE_S: f32 = 2.0;
/// Full speed until this near, then slower, so as not to overshoot.
const BRAKING_TILES: f32 = 0.8;
/// How far above a landing place counts as clear of its edge.
const CLEARANCE_TILES: f32 = 0.5;

/// A way to move between footholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    /// Run, and fall or drop if the place is lower.
    Walk,
    /// Jump toward it.
    Leap,
    /// Jump straight up, and go across once level with it.
    Climb,
}

/// One move in progress. It steers by where the body is, so it works at any tick or frame rate.
#[derive(Clone, Debug)]
pub(super) struct Pilot {
    how: Move,
    destination: Vec2,
    elapsed_s: f32,
    jumped_at_s: Option<f32>,
    has_flown: bool,
}

impl Pilot {
    pub fn new(how: Move, destination: Vec2) -> Self {
        Self { how, destination, elapsed_s: 0.0, jumped_at_s: None, has_flown: false }
    }

    pub fn steer(&mut self, body: &Body, dt: f32) -> Input {
        self.elapsed_s += dt;
        self.has_flown |= !body.grounded;
        let way = self.destination - body.position;
        let waits_for_height = self.how == Move::Climb && way.y < 0.0;
        let run = if waits_for_height { Axis::default() } else { run_toward(way.x) };
        if self.how == Move::Walk {
            return Input {
                run,
                drop: Button { held: way.y > CLEARANCE_TILES, pressed: false },
                ..Input::default()
            };
        }

        let falls_short = way.y < 0.0 || way.y < CLEARANCE_TILES && way.x.abs() > 1.0;
        let pressed = self.jumped_at_s.is_none_or(|at| {
            self.elapsed_s - at > JUMP_GAP_S && body.velocity.y >= 0.0 && body.air_jumps > 0 && falls_short
        });
        if pressed {
            self.jumped_at_s = Some(self.elapsed_s);
        }
        let held = way.y < CLEARANCE_TILES || way.x.abs() > 2.0;
        Input { run, jump: Button { held, pressed }, ..Input::default() }
    }

    /// Whether the body has landed, there or elsewhere, or has walked all the way.
    pub fn is_done(&self, body: &Body) -> bool {
        body.grounded && (self.has_flown || body.position.distance(self.destination) < 0.45)
    }

    pub fn is_stuck(&self) -> bool {
        self.elapsed_s > PATIENCE_S
    }

    pub fn elapsed_s(&self) -> f32 {
        self.elapsed_s
    }
}

/// The stick position that stops `tiles` further along x.
pub(super) fn run_toward(tiles: f32) -> Axis {
    Axis::new(tiles / BRAKING_TILES)
}
