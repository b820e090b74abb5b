//! Path following: runs along floors, starts jumps and swings, and recovers when the bot is knocked off its path.

use super::BotContext;
use super::move_controller::{Move, MoveController, Takeoff, run_toward};
use super::nav::{
    COARSE_DT, NavEdge, NavNode, PathSearch, START_SLACK_TILES, START_SLACK_TILES_PER_S, offset_body,
};
use super::swing::Swing;
use crate::rules::{CharacterBody, is_in_hazard};
use crate::tuning::bot::swing::SEARCH_S;
use crate::{Few, Hook, Input};
use cinderkeep_engine::{Random, Vec2};

/// How many steps ahead it looks for a place to stop or jump.
const LOOKAHEAD_STEPS: usize = 3;
/// A press may take effect this long after the scene that the bot decided on.
const INPUT_LAG_S: f32 = 0.08;
/// The time between two searches for a landing.
const RECOVERY_S: f32 = 0.15;
/// How far to each side a search for a landing looks.
const RECOVERY_HALF_TILES: Vec2 = Vec2::new(12.0, 9.0);
/// How many floors it tries.
const RECOVERY_FLOORS: usize = 6;
/// The landings that are tried first are near where the body will be this much later.
const DRIFT_S: f32 = 0.2;
/// The furthest from which a falling bot heads back to where it last stood.
const RETURN_TILES: f32 = 30.0;
/// How long it stands with nowhere to go before it leaps for another floor.
const STRANDED_S: f32 = 1.0;
const SIDESTEP_TILES: f32 = 2.0;
const SIDESTEP_S: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct PathFollower {
    controller: Option<MoveController>,
    /// The x that it steps aside to, and for how much longer.
    sidestep: Option<(f32, f32)>,
    swing: Option<Swing>,
    next_swing_search_s: f32,
    /// Where a running start was last tried. It is tried once a tile.
    tried_at: Option<NavNode>,
    next_recovery_s: f32,
    stranded_s: f32,
    /// The last safe place that it stood on.
    last_stood: Option<Vec2>,
}

impl PathFollower {
    /// Returns the movement input. With `hops`, the bot jumps where it would have run.
    pub fn steer(
        &mut self,
        context: &BotContext<'_>,
        search: &mut PathSearch,
        hops: bool,
        random: &mut Random,
    ) -> Input {
        let body = CharacterBody::of(context.me);
        self.next_recovery_s -= context.dt;
        let here = context.current_node();
        let ended = self.controller.take_if(|controller| controller.is_done(&body));
        if let Some(input) = self.sidestep(context, here, ended, random) {
            return input;
        }
        self.last_stood = here.map(|at| context.graph.nodes[at]).or(self.last_stood);
        if let Some(input) = self.swing(context, search, here, &body) {
            return input;
        }
        let mut running = Input::default();
        match (here, self.controller.is_some()) {
            (Some(here), false) if self.stranded_s < STRANDED_S => {
                running.run = run_toward(self.follow(context, search, here, hops), &body, context.dt);
            }
            // Stand still until the local graph is built, since any step might be off a cliff.
            (None, false) if !context.graph.is_whole && is_on_safe_ground(context) => {}
            (_, false) => self.recover(context, here, random),
            (_, true) if context.me.flung && self.next_recovery_s <= 0.0 => {
                self.next_recovery_s = RECOVERY_S;
                if !self.is_on_course(context, body) {
                    self.recover(context, None, random);
                }
            }
            (_, true) => {}
        }
        self.controller.as_mut().map_or(running, |controller| controller.steer(&body, context.dt))
    }

    /// Steps aside if the move that has just `ended` got nowhere, which means that a prop blocks it.
    fn sidestep(
        &mut self,
        context: &BotContext<'_>,
        here: Option<NavNode>,
        ended: Option<MoveController>,
        random: &mut Random,
    ) -> Option<Input> {
        let nodes = &context.graph.nodes;
        let is_far = |to: Vec2| to.distance(context.me.position) > SIDESTEP_TILES;
        if let Some(here) =
            here.filter(|at| Some(*at) == self.tried_at && ended.is_some_and(|it| is_far(it.destination)))
        {
            let x = nodes[here].x + if random.chance(0.5) { SIDESTEP_TILES } else { -SIDESTEP_TILES };
            self.sidestep = Some((nodes[nodes.landing_on(&nodes.floor_of(here), x)].x, SIDESTEP_S));
        }
        self.sidestep = self
            .sidestep
            .map(|(x, left_s)| (x, left_s - context.dt))
            .filter(|it| it.1 > 0.0 && here.is_some());
        let run = run_toward(self.sidestep?.0, &CharacterBody::of(context.me), context.dt);
        Some(Input { run, ..Input::default() })
    }

    /// Starts, continues or ends a swing. Returns its input while it lasts.
    fn swing(
        &mut self,
        context: &BotContext<'_>,
        search: &mut PathSearch,
        here: Option<NavNode>,
        body: &CharacterBody,
    ) -> Option<Input> {
        self.next_swing_search_s -= context.dt;
        let is_free = self.controller.is_none()
            && self.swing.is_none()
            && context.me.hook == Hook::Stowed
            && context.held_prop.is_none();
        if let Some(here) =
            here.filter(|_| context.skill.swings && is_free && self.next_swing_search_s <= 0.0)
        {
            (self.swing, self.next_swing_search_s) = (Swing::find(context, search, here), SEARCH_S);
        }
        let input = self.swing.as_mut()?.steer(body, context.dt);
        if input.is_none() {
            (self.controller, self.next_recovery_s) = (self.swing.take().map(Swing::into_fall), 0.0);
        }
        input
    }

    /// Whether the move still arrives. It does if it was planned with the jump pad or the ramp that has flung the body.
    fn is_on_course(&self, context: &BotContext<'_>, body: CharacterBody) -> bool {
        let (map, nodes) = (context.game.map(), &context.graph.nodes);
        let arrives = |it: MoveController| {
            let to = nodes.under(it.destination)?;
            nodes.finish_move(map, body, it, to, context.dt)
        };
        self.controller.clone().and_then(arrives).is_some()
    }

    /// Returns the x to run to, and starts a move if it is time for one.
    fn follow(
        &mut self,
        context: &BotContext<'_>,
        search: &mut PathSearch,
        here: NavNode,
        hops: bool,
    ) -> f32 {
        let (graph, me) = (context.graph, context.me);
        let (mut stop, mut next) = (here, search.next_edge(graph, here));
        self.stranded_s = if next.is_none() { self.stranded_s + context.dt } else { 0.0 };
        for _ in 0..LOOKAHEAD_STEPS {
            let Some(NavEdge { to, how: None, .. }) = next else { break };
            (stop, next) = (to, search.next_edge(graph, to));
        }
        let stop_x = graph.nodes[stop].x;
        let is_new_tile = self.tried_at.replace(here) != Some(here);
        if let Some(NavEdge { to, how: Some(how), .. }) = next {
            let is_lined_up = (stop_x - me.position.x).abs() <= START_SLACK_TILES
                && me.velocity.x.abs() <= START_SLACK_TILES_PER_S;
            if is_lined_up || is_new_tile && works_on_the_run(context, here, how, to) {
                self.controller = Some(MoveController::new(how, graph.nodes[to]));
            }
        } else if hops && works_on_the_run(context, here, Takeoff::FullJump.into(), stop) {
            self.controller = Some(MoveController::new(Takeoff::FullJump.into(), graph.nodes[stop]));
        }
        stop_x
    }

    /// Heads for a safe landing: from the air, from a hazard, or from a floor that it is `stranded` on.
    fn recover(&mut self, context: &BotContext<'_>, stranded: Option<NavNode>, random: &mut Random) {
        (self.next_recovery_s, self.stranded_s) = (RECOVERY_S, 0.0);
        let (graph, body) = (context.graph, CharacterBody::of(context.me));
        let nodes = &graph.nodes;
        let drift = body.position + body.velocity * DRIFT_S;
        let floors = nodes.floors_within(drift - RECOVERY_HALF_TILES, drift + RECOVERY_HALF_TILES);
        let others = floors.filter(|floor| stranded.is_none_or(|here| !floor.contains(&here)));
        let mut landings: Few<_> = others.map(|floor| nodes.landing_on(&floor, drift.x)).collect();
        landings.sort_by(|a, b| nodes[*a].distance(drift).total_cmp(&nodes[*b].distance(drift)));

        let how = Move::from(if body.grounded { Takeoff::FullJump } else { Takeoff::Fall });
        let is_safe =
            |to: &&NavNode| nodes.simulate_move(context.game.map(), body, how, **to, context.dt).is_some();
        let safe = landings.iter().take(RECOVERY_FLOORS).find(is_safe);
        // If no landing is safe, pick one at random, so as not to repeat the same failure.
        let mut any = || landings.get(random.below(landings.len().min(RECOVERY_FLOORS) as u32) as usize);
        let destination = match (safe, body.grounded) {
            (None, true) if stranded.is_some() => return,
            (None, true) => any(),
            _ => safe.or(landings.first()),
        };
        let onward = body.position + Vec2::X * RECOVERY_HALF_TILES.x.copysign(body.velocity.x);
        // If no floor is near, head back to the ground that the bot left.
        let back = self.last_stood.filter(|it| it.distance(body.position) < RETURN_TILES);
        let blindly = if body.grounded { onward } else { back.unwrap_or(body.position) };
        self.controller = Some(MoveController::new(how, destination.map_or(blindly, |to| nodes[*to])));
    }
}

fn is_on_safe_ground(context: &BotContext<'_>) -> bool {
    context.me.grounded && !is_in_hazard(context.game.map(), context.me.position)
}

/// Whether a move can start now, without lining up, even if the press applies late.
fn works_on_the_run(context: &BotContext<'_>, here: NavNode, how: Move, to: NavNode) -> bool {
    let (map, nodes, me) = (context.game.map(), &context.graph.nodes, context.me);
    // A client's smoothed position lags behind the landing, so use the node's height.
    let start = offset_body(map, nodes[here], me.position.x - nodes[here].x, 0.0).position;
    [(INPUT_LAG_S, COARSE_DT), (0.0, COARSE_DT), (0.0, context.dt)].into_iter().all(|(late_s, dt)| {
        let body = offset_body(map, start, me.velocity.x * late_s, me.velocity.x);
        nodes.under(body.position).is_some() && nodes.simulate_move(map, body, how, to, dt).is_some()
    })
}
