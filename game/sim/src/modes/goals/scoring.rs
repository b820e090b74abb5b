//! Scoring with props. Only the server decides it.

use crate::rules::{Context, scores, sessions::session_of};
use crate::{Cinderkeep, Goal, Mode, PlayerSession, Prop, Round, Scored};
use cinderkeep_engine::Behaviour;

pub(crate) struct Scoring;

impl Behaviour<Cinderkeep> for Scoring {
    type Object = Prop;

    fn tick(&self, context: &mut Context<'_>, this: &mut Prop) {
        if context.game().rules().mode != Mode::Goals {
            return;
        }
        let goal =
            context.game().map().goals().iter().find(|goal| goal.contains(this.motion.position)).copied();
        match goal {
            Some(goal) if this.custody.holder().is_none() => {
                if !this.was_carried_in
                    && goal.is_open(context.world())
                    && !Round::is_decided(context.world())
                {
                    score(context, this, goal);
                }
                this.send_home();
            }
            _ => this.was_carried_in = goal.is_some(),
        }
    }
}

fn score(context: &mut Context<'_>, prop: &Prop, goal: Goal) {
    let session = prop.custody.mover().and_then(|player| session_of(context, player));
    let Some(session) = session.filter(|it| it.team != goal.team) else { return };
    session.score = session.score.saturating_add(1);
    let PlayerSession { player: scorer, team, .. } = *session;
    if let Some(scores) = scores::add_to_side(context, team, 1) {
        context.emit(Scored { scorer, team, against: goal.team, position: prop.motion.position, scores });
    }
}
