//! When a bot grabs a prop, and when and which way it throws it.

use super::Senses;
use super::lobs::lob;
use crate::tuning::bot::goals::*;
use crate::tuning::props::CARRY_TILES;
use crate::{Input, Prop, Reach};
use cinderkeep_engine::{Angle, Random};

#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    were_full: bool,
    /// The same key grabs and throws, so it is not pressed again while a press may be on its way.
    unanswered_s: f32,
    /// The throw that it is making, or has just made.
    throw: Option<Angle>,
    follow_through_s: f32,
    wind_up_left_s: f32,
    error: Angle,
}

impl Hands {
    /// Which way it has to aim for a throw. Meanwhile the gun must wait.
    pub fn wind_up(&mut self, senses: &Senses<'_>, random: &mut Random) -> Option<Angle> {
        self.unanswered_s -= senses.dt;
        self.follow_through_s -= senses.dt;
        if self.were_full != senses.load.is_some() {
            let stray = senses.skill.throw_error_degrees;
            (self.were_full, self.unanswered_s) = (senses.load.is_some(), 0.0);
            self.error = Angle::from_degrees(random.range(-stray..stray));
            self.wind_up_left_s = senses.skill.wind_up_s;
        }
        if self.follow_through_s <= 0.0 {
            let (map, hands) = (senses.game.map(), senses.me.muzzle());
            let way = senses.load.and_then(|_| senses.targets().find_map(|(_, goal)| lob(map, hands, goal)));
            self.throw = way.map(|way| Angle::of(way) + self.error);
            self.wind_up_left_s -= if way.is_some() { senses.dt } else { 0.0 };
        }
        self.throw
    }

    /// `input`, with the grab key set too. It grabs only if it `seeks_props`.
    pub fn work(&mut self, senses: &Senses<'_>, seeks_props: bool, mut input: Input) -> Input {
        input.reach_for = Reach::for_input(senses.game.map(), senses.world, senses.me);
        if self.unanswered_s > 0.0 {
            return input;
        }
        if let Some(load) = senses.load {
            input.grab.pressed = self.is_ready_to_throw(senses, load, &input);
            if input.grab.pressed {
                self.follow_through_s = FOLLOW_THROUGH_S;
            }
        } else if seeks_props && self.follow_through_s <= 0.0 {
            let prop = input.reach_for.and_then(|reach| senses.world.get(reach.prop));
            input.grab.pressed = prop.is_some_and(|prop| can_take(senses, prop));
        }
        if input.grab.pressed {
            self.unanswered_s = ANSWER_S;
        }
        input
    }

    fn is_ready_to_throw(&self, senses: &Senses<'_>, load: &Prop, input: &Input) -> bool {
        let (hands, place) = (senses.me.muzzle(), load.motion.position);
        let is_lined_up = |throw: Angle| {
            (Angle::of(input.aim - hands) - throw).degrees().abs() < RELEASE_DEGREES
                && place.distance(hands + throw.direction() * CARRY_TILES) < RELEASE_TILES
        };
        self.wind_up_left_s <= 0.0
            && self.throw.is_some_and(is_lined_up)
            && !senses.game.map().goals().iter().any(|goal| goal.contains(place))
    }
}

/// One in full flight is too quick for it, and may be its own side's throw.
fn can_take(senses: &Senses<'_>, prop: &Prop) -> bool {
    prop.motion.velocity.length() < CATCH_TILES_PER_S
        && senses.game.map().is_clear_between(senses.me.muzzle(), prop.motion.position)
}
