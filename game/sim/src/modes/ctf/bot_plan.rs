//! Bots attack, defend and escort.

use super::{Flag, FlagState};
use crate::PlayerSession;
use crate::bot::{AddGoal, BotContext, BotPlan, NavGoal};
use crate::tuning::{bot::ctf::*, movement::RUN_TILES_PER_S};
use cinderkeep_engine::{Random, Vec2};

pub(super) struct CtfPlan;

/// Where a bot wants to be.
#[derive(Clone, Copy)]
enum Task {
    Reach { position: Vec2, cost_s: f32 },
    Guard(Vec2),
}

impl BotPlan for CtfPlan {
    fn add_nav_goals(&self, context: &BotContext<'_>, _: bool, random: &mut Random, add: AddGoal<'_>) {
        let mut add_at = |position: Vec2, cost_s: f32| {
            // Without this, a far objective would lose to every fight and pickup on the way.
            let direct_s = position.distance(context.me.position) / RUN_TILES_PER_S;
            let node = context.graph.nodes.below(position);
            node.into_iter().for_each(|node| add(NavGoal { node, cost_s: cost_s - direct_s }));
        };
        for task in tasks(context).into_iter().flatten().flatten() {
            match task {
                Task::Reach { position, cost_s } => add_at(position, cost_s),
                Task::Guard(centre) => [-1.0, 1.0].into_iter().for_each(|side| {
                    let offset = Vec2::new(
                        side * random.range(0.0..GUARD_TILES),
                        -random.range(0.0..GUARD_TILES / 2.0),
                    );
                    add_at(centre + offset, GUARD_S);
                }),
            }
        }
    }

    fn heading(&self, context: &BotContext<'_>) -> Option<Vec2> {
        let (Task::Reach { position, .. } | Task::Guard(position)) =
            tasks(context)?.into_iter().flatten().next()?;
        Some(position)
    }

    fn has_moving_objectives(&self) -> bool {
        true
    }
}

/// The task of the bot's role, and an errand that it runs if it is near.
fn tasks(context: &BotContext<'_>) -> Option<[Option<Task>; 2]> {
    let me = context.me;
    let [own, theirs] =
        [true, false].map(|is_own| Flag::all(context.world).find(|it| (it.team == me.team) == is_own));
    let (own, theirs) = own.zip(theirs)?;
    let reach = |flag: &Flag, is_errand: bool| {
        let cost_s = match flag.state {
            FlagState::AtStand => ATTACK_S,
            FlagState::Carried { .. } => CHASE_S,
            FlagState::Dropped { .. } => DROPPED_S,
        };
        let errand_s =
            if is_errand { flag.position().distance(me.position) * ERRAND_S_PER_TILE } else { 0.0 };
        Some(Task::Reach { position: flag.position(), cost_s: cost_s + errand_s })
    };
    let friends = || {
        context.world.iter::<PlayerSession>().map(|(_, it)| it).filter(|it| it.team == me.team && !it.is_away)
    };
    // People are ranked before bots, so that they fill the first places, which attack.
    let own_place = (context.world.get(me.session)?.is_bot, me.owner);
    let rank = friends().filter(|it| (it.is_bot, it.player) < own_place).count();
    let defends = rank % PLAYERS_PER_DEFENDER == PLAYERS_PER_DEFENDER - 1;
    let is_stolen = own.state != FlagState::AtStand;
    Some(match theirs.carrier() {
        Some(carrier) if carrier == me.owner => match (is_stolen, friends().count()) {
            (false, _) => [Some(Task::Reach { position: own.stand, cost_s: CAPTURE_S }), None],
            (true, 1) => [reach(own, false), None],
            (true, _) => [Some(Task::Guard(own.stand)), reach(own, true)],
        },
        Some(_) if is_stolen => [reach(own, false), None],
        None if defends && is_stolen => [reach(own, false), reach(theirs, true)],
        _ if defends => {
            [Some(Task::Guard(own.stand)), theirs.carrier().map_or(reach(theirs, true), |_| None)]
        }
        Some(_) => [Some(Task::Guard(theirs.position())), None],
        None => [reach(theirs, false), reach(own, true).filter(|_| is_stolen)],
    })
}
