//! Scoring with props. Only the server decides it.

use crate::modes::ModeRules;
use crate::rules::{Context, ids_where, scores, sessions::session_of};
use crate::{Goal, Map, MatchState, PlayerSession, Prop, Scored};
use cinderkeep_engine::{PlayerId, Schema, World};

pub(super) struct GoalsRules;

impl ModeRules for GoalsRules {
    fn declare(&self, schema: &mut Schema) {
        schema.event::<Scored>();
    }

    fn is_carrier(&self, world: &World, player: PlayerId) -> bool {
        Prop::held_by(world, player).is_some()
    }

    fn tick(&self, context: &mut Context<'_>) {
        let map = context.game().map();
        for id in ids_where(context, |it: &Prop| it.was_carried_in || goal_around(map, it).is_some()) {
            let Some(mut prop) = context.world().get(id).copied() else { continue };
            match goal_around(context.game().map(), &prop) {
                Some(goal) if prop.custody.holder().is_none() => {
                    let world = context.world();
                    if !prop.was_carried_in && goal.is_open(world) && !MatchState::is_decided(world) {
                        score(context, &prop, goal);
                    }
                    prop.send_home();
                }
                goal => prop.was_carried_in = goal.is_some(),
            }
            context.get_mut(id).into_iter().for_each(|it| *it = prop);
        }
    }
}

fn goal_around(map: &Map, prop: &Prop) -> Option<Goal> {
    map.goals().iter().find(|goal| goal.contains(prop.motion.position)).copied()
}

fn score(context: &mut Context<'_>, prop: &Prop, goal: Goal) {
    let session = prop.custody.mover().and_then(|player| session_of(context, player));
    let Some(session) = session.filter(|it| it.team != goal.team) else { return };
    let PlayerSession { player: scorer, team, .. } = *session;
    scores::add_to_player(context, scorer, 1);
    if let Some(scores) = scores::add_to_side(context, team, 1) {
        context.emit(Scored { scorer, team, against: goal.team, position: prop.motion.position, scores });
    }
}
