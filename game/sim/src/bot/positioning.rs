//! Combat positioning: where to strafe to in a fight.

use super::BotContext;
use super::nav::NavGoal;
use super::perception::Threats;
use crate::WeaponKind;
use crate::tuning::bot::planner::STRAFE_S;
use crate::tuning::bot::positioning::*;
use cinderkeep_engine::{Random, Vec2};

/// Samples a few nodes to each side. Cheap ones suit the weapon's range, see the enemy and are far from a firebomb.
pub(super) fn nav_goals(
    context: &BotContext<'_>,
    threats: &Threats<'_>,
    random: &mut Random,
) -> impl Iterator<Item = NavGoal> {
    let (map, nodes, weapon) = (context.game.map(), &context.graph.nodes, context.me.weapon);
    // A rifle in hand may only mean that the range is wrong for something better.
    let mut kinds = [weapon.kind].into_iter().chain(WeaponKind::ALL);
    let preferred =
        kinds.find(|kind| *kind != WeaponKind::Rifle && weapon.carries(*kind)).unwrap_or_default();

    [-1.0, 1.0].into_iter().cycle().take(CANDIDATES).filter_map(move |side| {
        let offset = Vec2::new(side * random.range(ACROSS_TILES), -random.range(0.0..UP_TILES));
        let node = nodes.below(context.me.position + offset)?;
        let position = nodes[node];
        let poor_shot_s = threats.enemy.map_or(0.0, |enemy| {
            let off_range = (position.distance(enemy.position) - preferred.tuning().bot_distance_tiles).abs();
            let hidden_s = if map.is_clear_between(position, enemy.position) { 0.0 } else { HIDDEN_S };
            off_range * OFF_RANGE_S_PER_TILE + hidden_s
        });
        let exposure = threats.danger.map_or(0.0, |danger| (SAFE_TILES - danger.distance(position)).max(0.0));
        let cost_s = STRAFE_S + poor_shot_s + exposure * DANGER_S_PER_TILE + random.range(0.0..RANDOM_COST_S);
        Some(NavGoal { node, cost_s })
    })
}
