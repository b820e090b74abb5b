//! Swings on the hook that cut a path short.
//!
//! They are not edges of the navigation graph, since each depends on the speed that the bot arrives with. The bot
//! simulates one when its path goes on across, and takes it if it lands safely further along and saves time.

use super::BotContext;
use super::move_controller::{MoveController, Takeoff};
use super::nav::{COARSE_RATE_HZ, NavNode, PathSearch};
use crate::rules::{CharacterBody, is_in_hazard};
use crate::tuning::bot::swing::*;
use crate::tuning::{hook::FLIGHT_TILES_PER_S, movement::GRAVITY_TILES_PER_S2};
use crate::{Few, Hook, Input};
use cinderkeep_engine::{Angle, Axis, Button, Tick, TickRate, Vec2};

#[derive(Clone, Copy, Debug)]
pub(super) struct Swing {
    anchor: Vec2,
    /// −1 for left, and 1 for right.
    side: f32,
    elapsed_s: f32,
    /// Where it heads once it has let go.
    landing: Vec2,
}

impl Swing {
    pub fn find(context: &BotContext<'_>, search: &mut PathSearch, here: NavNode) -> Option<Self> {
        let (graph, me) = (context.graph, context.me);
        let step = |&(at, seconds): &(NavNode, f32)| {
            search.next_edge(graph, at).map(|edge| (edge.to, seconds + edge.cost_s()))
        };
        // The nodes ahead, each with the time to it on foot.
        let path: Few<_> = std::iter::successors(Some((here, 0.0)), step).take(PATH_NODES).collect();
        let across = graph.nodes[path.last()?.0].x - me.position.x;
        let side = Some(across.signum()).filter(|_| across.abs() >= LEAST_TILES)?;
        THROW_DEGREES.into_iter().find_map(|degrees| {
            let aim = me.muzzle() + Angle::from_degrees(-degrees).direction() * Vec2::new(side, 1.0);
            let anchor = Hook::anchor_toward(context.game.map(), me.muzzle(), aim)?;
            Self { anchor, side, elapsed_s: 0.0, landing: me.position }.with_landing(context, &path)
        })
    }

    /// Simulates it, and picks the furthest node of `path` that the flight reaches.
    fn with_landing(self, context: &BotContext<'_>, path: &[(NavNode, f32)]) -> Option<Self> {
        let (map, nodes) = (context.game.map(), &context.graph.nodes);
        let (mut body, mut trial, rate) =
            (CharacterBody::of(context.me), self, TickRate::new(COARSE_RATE_HZ).ok()?);
        let flight_s = self.anchor.distance(body.position) / FLIGHT_TILES_PER_S;
        while let Some(input) = trial.steer(&body, rate.dt()) {
            body.step(map, &input, Tick(u32::MAX / 2), rate);
            if is_in_hazard(map, body.position) {
                return None;
            } else if trial.elapsed_s >= flight_s {
                body.catch(self.anchor);
            }
        }
        let is_reached = |to: NavNode| {
            let (way, velocity) = (nodes[to] - body.position, body.velocity);
            // NaN, and so false, for a node above the top of the flight.
            let falling = (velocity.y * velocity.y + 2.0 * GRAVITY_TILES_PER_S2 * way.y).sqrt();
            (0.0..velocity.x.abs() * (falling - velocity.y) / GRAVITY_TILES_PER_S2)
                .contains(&(way.x * self.side))
        };
        let &(to, on_foot_s) = path.iter().rfind(|(to, _)| is_reached(*to))?;
        let fall_s = nodes.simulate_move(map, body, Takeoff::Fall.into(), to, rate.dt())?;
        (trial.elapsed_s + fall_s + LEAST_GAIN_S < on_foot_s).then_some(Self { landing: nodes[to], ..self })
    }

    /// `None` once it is time to let go.
    pub fn steer(&mut self, body: &CharacterBody, dt: f32) -> Option<Input> {
        let (pressed, way) = (self.elapsed_s == 0.0, self.anchor - body.position);
        self.elapsed_s += dt;
        let is_over = match body.is_swinging() {
            true => {
                way.x * self.side < RELEASE_TILES.x || -way.y < RELEASE_TILES.y || self.elapsed_s > LONGEST_S
            }
            false => self.elapsed_s > MISSED_S,
        };
        let hook = Button { held: true, pressed };
        (!is_over).then_some(Input { run: Axis::new(self.side), hook, aim: self.anchor, ..Input::default() })
    }

    pub fn into_fall(self) -> MoveController {
        MoveController::new(Takeoff::Fall.into(), self.landing)
    }
}
