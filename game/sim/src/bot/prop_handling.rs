//! When a bot grabs a prop, and when and which way it throws it.

use super::BotContext;
use crate::tuning::bot::goals::*;
use crate::tuning::props::CARRY_TILES;
use crate::{Input, Prop, Reach};
use cinderkeep_engine::{Angle, Random};

#[derive(Clone, Debug, Default)]
pub(super) struct PropHandler {
    was_carrying: bool,
    /// The same button grabs and throws, so the bot waits for one press to take effect before the next.
    grab_timeout_s: f32,
    /// The throw that it is making, or has just made.
    throw: Option<Angle>,
    follow_through_s: f32,
    wind_up_left_s: f32,
    error: Angle,
}

impl PropHandler {
    /// Returns the angle to aim at, if the bot is lining up a throw. It does not shoot meanwhile.
    pub fn wind_up(&mut self, context: &BotContext<'_>, random: &mut Random) -> Option<Angle> {
        self.grab_timeout_s -= context.dt;
        self.follow_through_s -= context.dt;
        if self.was_carrying != context.held_prop.is_some() {
            let stray = context.skill.throw_error_degrees;
            (self.was_carrying, self.grab_timeout_s) = (context.held_prop.is_some(), 0.0);
            self.error = Angle::from_degrees(random.range(-stray..stray));
            self.wind_up_left_s = context.skill.wind_up_s;
        }
        if self.follow_through_s <= 0.0 {
            let way = context.held_prop.and_then(|_| context.plan.throw_direction(context));
            self.throw = way.map(|way| Angle::of(way) + self.error);
            self.wind_up_left_s -= if way.is_some() { context.dt } else { 0.0 };
        }
        self.throw
    }

    /// Adds the grab button to `input`. The bot grabs only if it `seeks_props`.
    pub fn update(&mut self, context: &BotContext<'_>, seeks_props: bool, mut input: Input) -> Input {
        input.reach_for = Reach::for_input(context.game.map(), context.world, context.me);
        if self.grab_timeout_s > 0.0 {
            return input;
        }
        if let Some(held_prop) = context.held_prop {
            input.grab.pressed = self.is_ready_to_throw(context, held_prop, &input);
            if input.grab.pressed {
                self.follow_through_s = FOLLOW_THROUGH_S;
            }
        } else if seeks_props && self.follow_through_s <= 0.0 {
            let prop = input.reach_for.and_then(|reach| context.world.get(reach.prop));
            input.grab.pressed = prop.is_some_and(|prop| can_take(context, prop));
        }
        if input.grab.pressed {
            self.grab_timeout_s = GRAB_TIMEOUT_S;
        }
        input
    }

    fn is_ready_to_throw(&self, context: &BotContext<'_>, held_prop: &Prop, input: &Input) -> bool {
        let (hands, place) = (context.me.muzzle(), held_prop.motion.position);
        let is_lined_up = |throw: Angle| {
            (Angle::of(input.aim - hands) - throw).degrees().abs() < RELEASE_DEGREES
                && place.distance(hands + throw.direction() * CARRY_TILES) < RELEASE_TILES
        };
        self.wind_up_left_s <= 0.0
            && self.throw.is_some_and(is_lined_up)
            && !context.game.map().goals().iter().any(|goal| goal.contains(place))
    }
}

/// A prop in full flight is too fast for a bot, and may be its own side's throw.
fn can_take(context: &BotContext<'_>, prop: &Prop) -> bool {
    prop.motion.velocity.length() < CATCH_TILES_PER_S
        && context.game.map().is_clear_between(context.me.muzzle(), prop.motion.position)
}
