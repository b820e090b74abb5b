//! Simulates a move with the real movement rules.

use super::nodes::{NavNode, NavNodes};
use crate::bot::move_controller::{Move, MoveController};
use crate::map::{Platforms, Walk};
use crate::rules::{CharacterBody, is_in_hazard};
use crate::tuning::movement::{FALL_TILES_PER_S, GROUND_TILES_PER_S2};
use crate::{Map, PlayerCharacter};
use cinderkeep_engine::{Tick, TickRate, Vec2};

/// Every edge's move works from this far off the middle of its node, and at this speed.
pub(in crate::bot) const START_SLACK_TILES: f32 = 0.2;
pub(in crate::bot) const START_SLACK_TILES_PER_S: f32 = 3.0;
/// The longest tick, at which steering is least precise and simulation is cheapest.
pub(in crate::bot) const COARSE_DT: f32 = 1.0 / COARSE_RATE_HZ as f32;
pub(in crate::bot) const COARSE_RATE_HZ: u32 = 20;
const FINE_DT: f32 = 1.0 / 60.0;
/// How far a falling body must stay beside and above a hazard.
const HAZARD_MARGIN_TILES: Vec2 = Vec2::new(0.2, 0.4);
/// How far along its floor from the destination a move may end.
const LANDING_SLACK_TILES: f32 = 2.0;
/// A body this far under its destination, and falling, will not get back up.
const SUNK_TILES: f32 = 3.5;
/// Besides the time that its fall takes.
const LONGEST_MOVE_S: f32 = 4.0;

impl NavNodes {
    /// The seconds that a move takes from a standing start, if it works at low and high tick rates.
    pub(super) fn verify_move(&self, map: &Map, from: NavNode, how: Move, to: NavNode) -> Option<f32> {
        let trials = [(COARSE_DT, -1.0), (COARSE_DT, 1.0), (FINE_DT, -1.0), (FINE_DT, 1.0)];
        trials.into_iter().try_fold(0.0, |slowest_s: f32, (dt, side)| {
            let body = offset_body(map, self[from], side * START_SLACK_TILES, side * START_SLACK_TILES_PER_S);
            Some(slowest_s.max(self.simulate_move(map, body, how, to, dt)?))
        })
    }

    /// The seconds in which a move takes `body` to `to` unharmed, in ticks of about `dt`.
    pub(in crate::bot) fn simulate_move(
        &self,
        map: &Map,
        body: CharacterBody,
        how: Move,
        to: NavNode,
        dt: f32,
    ) -> Option<f32> {
        self.finish_move(map, body, MoveController::new(how, self[to]), to, dt)
    }

    /// The same for a move that may have begun. The seconds count from its start.
    pub(in crate::bot) fn finish_move(
        &self,
        map: &Map,
        mut body: CharacterBody,
        mut controller: MoveController,
        to: NavNode,
        dt: f32,
    ) -> Option<f32> {
        let rate = TickRate::new(dt.min(COARSE_DT).recip().round() as u32).unwrap_or_default();
        // Late enough that the body's coyote time and jump buffer have expired.
        let mut now = Tick(u32::MAX / 2);
        let mut is_escaping = is_in_hazard(map, body.position);
        let longest_s = LONGEST_MOVE_S + (self[to].y - body.position.y).abs() / FALL_TILES_PER_S;
        while !controller.is_done(&body) {
            now = now + 1;
            body.step(map, &controller.steer(&body, rate.dt()), now, rate);
            let is_sinking = body.velocity.y > 0.0;
            let is_hurt = is_in_hazard(map, body.position) || is_sinking && grazes_hazard(map, body.position);
            is_escaping &= is_hurt;
            let reach = SUNK_TILES * f32::from(body.air_jumps.min(1));
            let has_sunk = is_sinking && body.position.y > self[to].y + reach;
            // A body that bounces on a jump pad never lands.
            let is_endless = controller.elapsed_s > longest_s;
            if is_hurt && !is_escaping || has_sunk || is_endless {
                return None;
            }
        }
        let skid = body.velocity.x * body.velocity.x.abs() / (2.0 * GROUND_TILES_PER_S2);
        let rest = offset_body(map, body.position, skid, 0.0).position;
        let stays =
            self.under(rest).is_some_and(|at| self.floor_of(to).contains(&at)) && !is_in_hazard(map, rest);
        (stays && body.position.distance(self[to]) < LANDING_SLACK_TILES).then_some(controller.elapsed_s)
    }
}

/// A body that stands `tiles` along from `position`, or at a wall before that, and runs at `speed`.
pub(in crate::bot) fn offset_body(map: &Map, position: Vec2, tiles: f32, speed: f32) -> CharacterBody {
    let (half_size, platforms) = (PlayerCharacter::HALF_SIZE, Platforms::Block);
    let centre = match map.has_shapes_in(position, half_size + 1.0) {
        true => map.walk(Walk { centre: position, half_size, distance: tiles, platforms, is_fast: false }).0,
        false => map.sweep(position, half_size, Vec2::X * tiles, platforms).centre,
    };
    CharacterBody::standing(centre, Vec2::X * speed)
}

/// Whether a body at `position` is within the safety margin of a hazard.
fn grazes_hazard(map: &Map, position: Vec2) -> bool {
    [-1.0, 1.0]
        .into_iter()
        .any(|side| is_in_hazard(map, position + HAZARD_MARGIN_TILES * Vec2::new(side, 1.0)))
}
