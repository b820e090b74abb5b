//! Where a bot goes to score: to a loose prop, and then to a spot that it can throw from.

use crate::bot::throws::{throw_direction, tiles_to};
use crate::bot::{AddGoal, BotContext, BotPlan, NavGoal};
use crate::tuning::bot::goals::*;
use crate::{Few, Goal, PlayerCharacter, Prop};
use cinderkeep_engine::{Random, Vec2};

pub(super) struct GoalsPlan;

impl BotPlan for GoalsPlan {
    fn add_nav_goals(&self, context: &BotContext<'_>, is_eager: bool, _: &mut Random, add: AddGoal<'_>) {
        let (graph, target_goals) = (context.graph, target_goals(context).collect::<Few<_>>());
        if context.held_prop.is_some() {
            let throw_spots = target_goals.iter().flat_map(|(index, _)| &graph.throw_spots[*index]);
            return throw_spots.for_each(|&node| add(NavGoal { node, cost_s: DELIVER_S }));
        } else if !is_eager {
            return;
        }
        let characters = context.world.iter::<PlayerCharacter>();
        let seekers: Few<Vec2> = characters
            .filter(|(_, it)| !context.game.is_carrier(context.world, it.owner))
            .map(|(_, it)| it.position)
            .collect();
        for (_, prop) in context.world.iter::<Prop>().filter(|(_, it)| it.custody.holder().is_none()) {
            let position = prop.motion.position;
            let carry_tiles =
                target_goals.iter().map(|(_, goal)| tiles_to(goal, position)).min_by(f32::total_cmp);
            let Some((node, carry_tiles)) = graph.nodes.below(position).zip(carry_tiles) else { continue };
            let distance = context.me.position.distance(position);
            let is_contested = seekers.iter().any(|other| other.distance(position) < distance);
            let contest_s = if is_contested { CONTESTED_S } else { 0.0 };
            add(NavGoal { node, cost_s: LOOSE_PROP_S + carry_tiles * CARRY_S_PER_TILE + contest_s });
        }
    }

    fn heading(&self, context: &BotContext<'_>) -> Option<Vec2> {
        match context.held_prop {
            Some(_) => context.nearest(target_goals(context).map(|(_, goal)| goal.min.midpoint(goal.max))),
            None => context.nearest(context.world.iter::<Prop>().map(|(_, it)| it.motion.position)),
        }
    }

    fn has_moving_objectives(&self) -> bool {
        true
    }

    fn grabs_props(&self) -> bool {
        true
    }

    fn throw_direction(&self, context: &BotContext<'_>) -> Option<Vec2> {
        let (map, hands) = (context.game.map(), context.me.muzzle());
        target_goals(context).find_map(|(_, goal)| throw_direction(map, hands, goal))
    }
}

/// The goals that the bot can score in, each with its index among the map's.
fn target_goals<'a>(context: &BotContext<'a>) -> impl Iterator<Item = (usize, &'a Goal)> {
    let goals = context.game.map().goals().iter().enumerate();
    goals.filter(|(_, goal)| goal.team != context.me.team && goal.is_open(context.world))
}
