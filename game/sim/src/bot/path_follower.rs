//! Follows directions: runs along floors, starts jumps, and finds a landing when thrown off course.

use super::Senses;
use super::pilot::{Lift, Move, Pilot, run_toward};
use super::routes::{
    Directions, Foothold, Leg, ROUGH_DT, START_SLACK_TILES, START_SLACK_TILES_PER_S, shifted,
};
use crate::rules::{Body, is_in_hazard};
use crate::{Few, Input};
use cinderkeep_engine::{Random, Vec2};

/// How many steps ahead it looks for a place to stop or jump.
const FORESIGHT_STEPS: usize = 3;
/// A press may apply this much later than the picture that it answers.
const LATENESS_S: f32 = 0.08;
/// The time between two searches for a landing.
const RESCUE_S: f32 = 0.15;
/// How far to each side they look.
const RESCUE_HALF_TILES: Vec2 = Vec2::new(12.0, 9.0);
/// How many floors they try.
const RESCUE_FLOORS: usize = 6;
/// The landings that are tried first are near where the body will be this much later.
const DRIFT_S: f32 = 0.2;
/// From how far it makes back for where it last stood.
const RETURN_TILES: f32 = 30.0;
/// How long it stands with nowhere to go before it leaps for another floor.
const STRANDED_S: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Navigator {
    pilot: Option<Pilot>,
    /// Where a running start was last tried. It is tried once a tile.
    tried_at: Option<Foothold>,
    next_rescue_s: f32,
    stranded_s: f32,
    /// The last safe place that it stood on.
    last_stood: Option<Vec2>,
}

impl Navigator {
    /// An input with the movement controls set. If it `hops`, it jumps where it would have run.
    pub fn steer(
        &mut self,
        senses: &Senses<'_>,
        directions: &mut Directions,
        hops: bool,
        random: &mut Random,
    ) -> Input {
        let body = Body::of(senses.me);
        self.next_rescue_s -= senses.dt;
        self.pilot.take_if(|pilot| pilot.is_done(&body));
        let here = senses.foothold();
        self.last_stood = here.map(|at| senses.routes.footholds[at]).or(self.last_stood);
        let mut running = Input::default();
        match (here, self.pilot.is_some()) {
            (Some(here), false) if self.stranded_s < STRANDED_S => {
                running.run = run_toward(self.follow(senses, directions, here, hops), &body, senses.dt);
            }
            // Until its vicinity is surveyed, any step might be off a cliff.
            (None, false) if !senses.routes.is_whole && is_at_ease(senses) => {}
            (_, false) => self.rescue(senses, here, random),
            (_, true) if senses.me.flung && self.next_rescue_s <= 0.0 => self.rescue(senses, None, random),
            (_, true) => {}
        }
        self.pilot.as_mut().map_or(running, |pilot| pilot.steer(&body, senses.dt))
    }

    /// Returns the x to run to, and starts a move if it is time for one.
    fn follow(
        &mut self,
        senses: &Senses<'_>,
        directions: &mut Directions,
        here: Foothold,
        hops: bool,
    ) -> f32 {
        let (routes, me) = (senses.routes, senses.me);
        let (mut stop, mut next) = (here, directions.leg_from(routes, here));
        self.stranded_s = if next.is_none() { self.stranded_s + senses.dt } else { 0.0 };
        for _ in 0..FORESIGHT_STEPS {
            let Some(Leg { to, how: None, .. }) = next else { break };
            (stop, next) = (to, directions.leg_from(routes, to));
        }
        let stop_x = routes.footholds[stop].x;
        let is_new_tile = self.tried_at.replace(here) != Some(here);
        if let Some(Leg { to, how: Some(how), .. }) = next {
            let is_lined_up = (stop_x - me.position.x).abs() <= START_SLACK_TILES
                && me.velocity.x.abs() <= START_SLACK_TILES_PER_S;
            if is_lined_up || is_new_tile && works_on_the_run(senses, here, how, to) {
                self.pilot = Some(Pilot::new(how, routes.footholds[to]));
            }
        } else if hops && works_on_the_run(senses, here, Lift::Leap.into(), stop) {
            self.pilot = Some(Pilot::new(Lift::Leap.into(), routes.footholds[stop]));
        }
        stop_x
    }

    /// Heads for a safe landing: from the air, from a hazard, or from a floor that it is `stranded` on.
    fn rescue(&mut self, senses: &Senses<'_>, stranded: Option<Foothold>, random: &mut Random) {
        (self.next_rescue_s, self.stranded_s) = (RESCUE_S, 0.0);
        let (routes, body) = (senses.routes, Body::of(senses.me));
        let footholds = &routes.footholds;
        let drift = body.position + body.velocity * DRIFT_S;
        let floors = footholds.floors_within(drift - RESCUE_HALF_TILES, drift + RESCUE_HALF_TILES);
        let others = floors.filter(|floor| stranded.is_none_or(|here| !floor.contains(&here)));
        let mut landings: Few<_> = others.map(|floor| footholds.landing_on(&floor, drift.x)).collect();
        landings.sort_by(|a, b| footholds[*a].distance(drift).total_cmp(&footholds[*b].distance(drift)));

        let how = Move::from(if body.grounded { Lift::Leap } else { Lift::Fall });
        let is_safe =
            |to: &&Foothold| footholds.rehearse(senses.game.map(), body, how, **to, senses.dt).is_some();
        let safe = landings.iter().take(RESCUE_FLOORS).find(is_safe);
        // With no safe way out, trying different ones at least cannot go on failing in the same way.
        let mut any = || landings.get(random.below(landings.len().min(RESCUE_FLOORS) as u32) as usize);
        let destination = match (safe, body.grounded) {
            (None, true) if stranded.is_some() => return,
            (None, true) => any(),
            _ => safe.or(landings.first()),
        };
        let onward = body.position + Vec2::X * RESCUE_HALF_TILES.x.copysign(body.velocity.x);
        // With no floor in sight, the ground that it left is the only one that it can count on.
        let back = self.last_stood.filter(|it| it.distance(body.position) < RETURN_TILES);
        let blindly = if body.grounded { onward } else { back.unwrap_or(body.position) };
        self.pilot = Some(Pilot::new(how, destination.map_or(blindly, |to| footholds[*to])));
    }
}

fn is_at_ease(senses: &Senses<'_>) -> bool {
    senses.me.grounded && !is_in_hazard(senses.game.map(), senses.me.position)
}

/// Whether a move can start now, without lining up, even if the press applies late.
fn works_on_the_run(senses: &Senses<'_>, here: Foothold, how: Move, to: Foothold) -> bool {
    let (map, footholds, me) = (senses.game.map(), &senses.routes.footholds, senses.me);
    // In a scene the position trails the landing.
    let start = Vec2::new(me.position.x, footholds[here].y);
    [(LATENESS_S, ROUGH_DT), (0.0, ROUGH_DT), (0.0, senses.dt)].into_iter().all(|(late_s, dt)| {
        let body = shifted(map, start, me.velocity.x * late_s, me.velocity.x);
        footholds.under(body.position).is_some() && footholds.rehearse(map, body, how, to, dt).is_some()
    })
}
