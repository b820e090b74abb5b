//! Chooses a bot's navigation goals. One path search then finds the best by cost and travel time.

use super::nav::{NavGoal, PathSearch};
use super::patrol::Patrol;
use super::perception::Threats;
use super::{BotContext, positioning};
use crate::tuning::bot::perception::SCAN_S;
use crate::tuning::bot::planner::*;
use crate::{Pickup, PickupKind, PlayerCharacter, WeaponKind};
use cinderkeep_engine::{Random, Vec2};

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    plan_age_s: f32,
    plan_lasts_s: f32,
    was_carrying: bool,
    /// Whether it plays to win for now, rather than patrols.
    is_eager: bool,
    eager_roll_in_s: f32,
    /// Where it has been lingering, and for how long.
    linger_position: Vec2,
    lingered_s: f32,
}

impl Planner {
    /// Gives `search` new goals, if it is time to replan.
    pub fn update(
        &mut self,
        context: &BotContext<'_>,
        threats: &Threats<'_>,
        patrol: &mut Patrol,
        search: &mut PathSearch,
        random: &mut Random,
    ) {
        let graph = context.graph;
        self.update_timers(context, random);
        let is_carrying = context.game.is_carrier(context.world, context.me.owner);
        let is_new = threats.is_new || is_carrying != self.was_carrying;
        self.was_carrying = is_carrying;
        // While leaving, replan only for a firebomb, or a prop that the bot keeps losing would hold it here.
        if is_new && !self.must_leave() || threats.is_new && threats.danger.is_some() {
            self.invalidate();
        }
        let Some(here) = context.current_node() else { return };
        patrol.visit(graph, here);
        let is_idle = self.plan_age_s >= SCAN_S && search.next_edge(graph, here).is_none();
        if !is_idle && self.plan_age_s < self.plan_lasts_s {
            return;
        }

        let lasts_s = match (context.plan.has_moving_objectives(), threats.in_combat()) {
            (true, _) => OBJECTIVE_PLAN_S,
            (false, true) => context.skill.strafe_s.clone(),
            (false, false) => PLAN_S,
        };
        self.plan_age_s = 0.0;
        self.plan_lasts_s = if self.must_leave() { LEAVE_S } else { random.range(lasts_s) };
        search.reset(here);

        let is_allowed =
            |at: Vec2| (!self.must_leave() || self.is_away(at)) && !context.plan.avoids(context, at);
        let mut add_goal =
            |goal: NavGoal| _ = is_allowed(graph.nodes[goal.node]).then(|| search.add(graph, goal));
        if threats.in_combat() {
            positioning::nav_goals(context, threats, random).for_each(&mut add_goal);
        }
        if threats.danger.is_none() {
            pickups(context).for_each(&mut add_goal);
            context.plan.add_nav_goals(context, self.is_eager, random, &mut add_goal);
        }
        let heading = (!graph.is_whole).then(|| context.plan.heading(context)).flatten();
        for node in patrol.unvisited(graph) {
            let rest_tiles =
                heading.map_or(0.0, |it| it.distance(graph.nodes[node]) - it.distance(context.me.position));
            add_goal(NavGoal { node, cost_s: PATROL_S + rest_tiles * HEADING_S_PER_TILE });
        }
        if !search.has_path_from(graph, here) {
            patrol.reset();
        }
    }

    /// Makes the bot replan as soon as it is on the ground.
    pub fn invalidate(&mut self) {
        self.plan_lasts_s = 0.0;
    }

    pub fn seeks_props(&self, context: &BotContext<'_>) -> bool {
        self.is_eager && context.plan.grabs_props()
    }

    fn update_timers(&mut self, context: &BotContext<'_>, random: &mut Random) {
        self.plan_age_s += context.dt;
        self.eager_roll_in_s -= context.dt;
        if self.eager_roll_in_s <= 0.0 {
            (self.is_eager, self.eager_roll_in_s) =
                (random.chance(context.skill.eager_share), random.range(EAGER_ROLL_S));
        }
        let had_to_leave = self.must_leave();
        self.lingered_s += context.dt;
        if self.is_away(context.me.position) {
            (self.linger_position, self.lingered_s) = (context.me.position, 0.0);
        }
        if self.must_leave() != had_to_leave {
            self.invalidate();
        }
    }

    fn must_leave(&self) -> bool {
        self.lingered_s > LINGER_S
    }

    fn is_away(&self, position: Vec2) -> bool {
        (position - self.linger_position).abs().cmpgt(LINGER_TILES).any()
    }
}

/// The pickups that are available and useful.
fn pickups(context: &BotContext<'_>) -> impl Iterator<Item = NavGoal> {
    let PlayerCharacter { health, armour, weapon, .. } = *context.me;
    let health_share = f32::from(health) / f32::from(PlayerCharacter::MAX_HEALTH);
    let health_s =
        (health_share < 1.0).then_some(HEALTH_S.start + (HEALTH_S.end - HEALTH_S.start) * health_share);
    let is_armed = WeaponKind::ALL.into_iter().any(|kind| kind != WeaponKind::Rifle && weapon.carries(kind));
    let weapon_s = if is_armed { FURTHER_WEAPON_S } else { FIRST_WEAPON_S };
    context.world.iter::<Pickup>().filter(|(_, it)| it.returns_at.is_none()).filter_map(move |(_, pickup)| {
        let cost_s = match pickup.kind {
            PickupKind::Health => health_s?,
            PickupKind::Armour => (armour == 0).then_some(ARMOUR_S)?,
            PickupKind::Fury => FURY_S,
            PickupKind::Weapon(kind) => (!weapon.carries(kind)).then_some(weapon_s)?,
        };
        Some(NavGoal { node: context.graph.nodes.under(pickup.position)?, cost_s })
    })
}
