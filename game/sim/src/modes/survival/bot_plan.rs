//! Bots hunt, and climb away from the lava.

use super::Survival;
use crate::bot::{AddGoal, BotContext, BotPlan, HuntPlan, NavGoal};
use crate::tuning::bot::survival::*;
use cinderkeep_engine::{Random, Vec2};

pub(super) struct SurvivalPlan;

impl BotPlan for SurvivalPlan {
    fn add_nav_goals(&self, context: &BotContext<'_>, is_eager: bool, random: &mut Random, add: AddGoal<'_>) {
        let (graph, position) = (context.graph, context.me.position);
        if !is_lava_within(context, position, FLEE_TILES) {
            return HuntPlan.add_nav_goals(context, is_eager, random, add);
        }
        for &node in graph.waypoints.iter().filter(|it| graph.nodes[**it].y < position.y - 1.0) {
            add(NavGoal { node, cost_s: (graph.nodes[node].y - position.y) * CLIMB_S_PER_TILE });
        }
    }

    fn heading(&self, context: &BotContext<'_>) -> Option<Vec2> {
        let position = context.me.position;
        if is_lava_within(context, position, FLEE_TILES) {
            Some(position.with_y(0.0))
        } else {
            HuntPlan.heading(context)
        }
    }

    fn avoids(&self, context: &BotContext<'_>, position: Vec2) -> bool {
        position.y > context.me.position.y + 1.0 && is_lava_within(context, position, LAVA_MARGIN_TILES)
    }
}

fn is_lava_within(context: &BotContext<'_>, position: Vec2, tiles: f32) -> bool {
    Survival::of(context.world).and_then(|it| it.lava_level).is_some_and(|level| level - position.y < tiles)
}
