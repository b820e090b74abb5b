//! Decides where a bot goes, and which move comes next.

use super::Senses;
use super::pilot::{Move, Pilot, run_toward};
use super::routes::{Leg, START_SLACK_TILES, START_SLACK_TILES_PER_S};
use crate::Input;
use crate::rules::Body;
use crate::tuning::bot::{ERRAND_S, HUNT_SHARE};
use cinderkeep_engine::{Random, Vec2};

/// How far to either side a bot jumps to get unstuck.
const ESCAPE_TILES: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Navigator {
    /// The next leg from every foothold, so a missed jump needs no new plan.
    directions: Vec<Option<Leg>>,
    errand_left_s: f32,
    pilot: Option<Pilot>,
}

impl Navigator {
    /// An input with the movement controls set.
    pub fn steer(&mut self, senses: &Senses<'_>, random: &mut Random) -> Input {
        let body = Body::of(senses.me);
        self.errand_left_s -= senses.dt;
        if self.pilot.as_ref().is_some_and(Pilot::is_stuck) {
            let aside = Vec2::X * random.range(-ESCAPE_TILES..ESCAPE_TILES);
            self.pilot = Some(Pilot::new(Move::Leap, body.position + aside));
        }
        if let Some(pilot) = self.pilot.as_mut().filter(|pilot| !pilot.is_done(&body)) {
            return pilot.steer(&body, senses.dt);
        }
        self.pilot = None;
        if self.errand_left_s <= 0.0 {
            self.start_errand(senses, random);
        }
        self.follow_directions(senses, &body).unwrap_or_else(|| {
            // Arrived, or there is no way there.
            self.errand_left_s = 0.0;
            Input::default()
        })
    }

    fn start_errand(&mut self, senses: &Senses<'_>, random: &mut Random) {
        let routes = senses.game.routes();
        let prey = senses.nearest_enemy(|_| true).filter(|_| random.chance(HUNT_SHARE));
        let anywhere = routes.footholds().get(random.below(routes.footholds().len() as u32) as usize);
        let goal = prey.map(|enemy| enemy.position).or(anywhere.copied()).and_then(|at| routes.nearest(at));
        self.directions = goal.map(|goal| routes.toward(goal)).unwrap_or_default();
        self.errand_left_s = random.range(ERRAND_S);
    }

    fn follow_directions(&mut self, senses: &Senses<'_>, body: &Body) -> Option<Input> {
        let routes = senses.game.routes();
        let here = routes.nearest(body.position)?;
        let offset = routes.footholds()[here] - body.position;
        let (how, next) = if body.grounded && offset.abs().cmpgt(Vec2::new(1.0, 0.5)).any() {
            // Standing on no foothold means standing in a hazard.
            (Move::Leap, here)
        } else {
            let leg = (*self.directions.get(here)?)?;
            if leg.is_step {
                let run = run_toward((routes.footholds()[leg.to].x - body.position.x).signum());
                return Some(Input { run, ..Input::default() });
            }
            let lined_up =
                offset.x.abs() <= START_SLACK_TILES && body.velocity.x.abs() <= START_SLACK_TILES_PER_S;
            if !(body.grounded && lined_up) {
                return Some(Input { run: run_toward(offset.x), ..Input::default() });
            }
            (leg.how, leg.to)
        };
        Some(self.pilot.insert(Pilot::new(how, routes.footholds()[next])).steer(body, senses.dt))
    }
}
