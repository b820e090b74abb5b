//! The part of a bot that depends on the mode.

use super::{BotContext, NavGoal};
use crate::tuning::bot::planner::HUNT_S;
use cinderkeep_engine::{Random, Vec2};

pub(crate) type AddGoal<'a> = &'a mut dyn FnMut(NavGoal);

/// How bots try to win a mode. Fighting, dodging, pickups and patrols are the same in all.
pub(crate) trait BotPlan: Sync {
    /// Calls `add` with each place that is worth going to. Unless the bot `is_eager`, it prefers to patrol.
    fn add_nav_goals(&self, context: &BotContext<'_>, is_eager: bool, random: &mut Random, add: AddGoal<'_>);

    /// The point to patrol toward on a map so large that the bot has only a local graph.
    fn heading(&self, context: &BotContext<'_>) -> Option<Vec2>;

    /// Whether its objectives move or change hands, so that the bot must replan often.
    fn has_moving_objectives(&self) -> bool {
        false
    }

    /// Whether the bot must have no navigation goal at `position`.
    fn avoids(&self, _: &BotContext<'_>, _position: Vec2) -> bool {
        false
    }

    fn grabs_props(&self) -> bool {
        false
    }

    /// Where to throw the prop that the bot holds, if it has a throw from here.
    fn throw_direction(&self, _: &BotContext<'_>) -> Option<Vec2> {
        None
    }
}

/// Seeks enemies.
pub(crate) struct HuntPlan;

impl BotPlan for HuntPlan {
    fn add_nav_goals(&self, context: &BotContext<'_>, is_eager: bool, _: &mut Random, add: AddGoal<'_>) {
        if is_eager {
            let nodes = context.enemies().filter_map(|(_, it)| context.graph.nodes.below(it.position));
            nodes.for_each(|node| add(NavGoal { node, cost_s: HUNT_S }));
        }
    }

    fn heading(&self, context: &BotContext<'_>) -> Option<Vec2> {
        context.nearest(context.enemies().map(|(_, it)| it.position))
    }
}
