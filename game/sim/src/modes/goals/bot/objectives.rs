//! Where a bot goes to score: to a loose prop, and then to a spot that it can throw from.

use super::throws::tiles_to;
use crate::bot::{BotContext, NavGoal};
use crate::tuning::bot::goals::*;
use crate::{Few, Goal, Mode, PlayerCharacter, Prop};
use cinderkeep_engine::{PlayerId, Vec2};
use std::cmp::Ordering;

/// Calls `add_goal` with each node that gets the bot nearer to scoring.
pub(crate) fn nav_goals(context: &BotContext<'_>, mut add_goal: impl FnMut(NavGoal)) {
    let (graph, target_goals) = (context.graph, context.target_goals().collect::<Few<_>>());
    if context.held_prop.is_some() {
        let throw_spots = target_goals.iter().flat_map(|(index, _)| &graph.throw_spots[*index]);
        return throw_spots.for_each(|&node| add_goal(NavGoal { node, cost_s: DELIVER_S }));
    }
    let characters = context.world.iter::<PlayerCharacter>();
    let seekers: Few<Vec2> =
        characters.filter(|(_, it)| !context.is_carrier(it.owner)).map(|(_, it)| it.position).collect();
    for (_, prop) in context.world.iter::<Prop>().filter(|(_, it)| it.custody.holder().is_none()) {
        let position = prop.motion.position;
        let carry_tiles =
            target_goals.iter().map(|(_, goal)| tiles_to(goal, position)).min_by(f32::total_cmp);
        let Some((node, carry_tiles)) = graph.nodes.below(position).zip(carry_tiles) else { continue };
        let distance = context.me.position.distance(position);
        let is_contested = seekers.iter().any(|other| other.distance(position) < distance);
        let contest_s = if is_contested { CONTESTED_S } else { 0.0 };
        add_goal(NavGoal { node, cost_s: LOOSE_PROP_S + carry_tiles * CARRY_S_PER_TILE + contest_s });
    }
}

/// The nearest goal if the bot holds a prop, and else the nearest prop.
pub(crate) fn heading(context: &BotContext<'_>, nearer: impl Fn(&Vec2, &Vec2) -> Ordering) -> Option<Vec2> {
    match context.held_prop {
        Some(_) => context.target_goals().map(|(_, goal)| goal.min.midpoint(goal.max)).min_by(nearer),
        None => context.world.iter::<Prop>().map(|(_, it)| it.motion.position).min_by(nearer),
    }
}

impl<'a> BotContext<'a> {
    /// In any other mode, a bot takes no interest in props.
    pub fn plays_goals(&self) -> bool {
        self.game.rules().mode == Mode::Goals
    }

    pub fn is_carrier(&self, player: PlayerId) -> bool {
        self.plays_goals() && Prop::held_by(self.world, player).is_some()
    }

    /// The goals that it can score in, each with its index among the map's.
    pub fn target_goals(&self) -> impl Iterator<Item = (usize, &'a Goal)> {
        let goals = self.game.map().goals().iter().enumerate();
        goals.filter(|(_, goal)| goal.team != self.me.team && goal.is_open(self.world))
    }
}
