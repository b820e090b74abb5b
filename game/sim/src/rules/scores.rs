//! Players' and sides' scores.

use super::{Context, sessions::session_of};
use crate::tuning::life;
use crate::{MatchState, Team};
use cinderkeep_engine::PlayerId;

/// Whose scores a kill or a suicide changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum KillScoring {
    Nobody,
    Player,
    PlayerAndSide,
}

pub(super) fn count_death(context: &mut Context<'_>, killer: Option<PlayerId>, victim: PlayerId) {
    if let Some(session) = session_of(context, victim) {
        session.deaths = session.deaths.saturating_add(1);
    }
    let (player, points) = killer.map_or((victim, life::OWN_DEATH_SCORE), |it| (it, life::KILL_SCORE));
    let scoring = context.game().mode().kill_scoring;
    let Some(session) = session_of(context, player) else { return };
    session.kills = session.kills.saturating_add(killer.is_some().into());
    let team = session.team;
    if scoring != KillScoring::Nobody {
        add_to_player(context, player, points);
    }
    if scoring == KillScoring::PlayerAndSide {
        add_to_side(context, team, points);
    }
}

pub(crate) fn add_to_player(context: &mut Context<'_>, player: PlayerId, points: i32) {
    session_of(context, player).into_iter().for_each(|it| it.score = it.score.saturating_add(points));
}

/// Returns every side's score, if `team` is one.
pub(crate) fn add_to_side(
    context: &mut Context<'_>,
    team: Team,
    points: i32,
) -> Option<[i32; Team::SIDES.len()]> {
    let (id, _) = context.world().iter::<MatchState>().next()?;
    let (scores, at) = (&mut context.get_mut(id)?.scores, team.index()?);
    scores[at] = scores[at].saturating_add(points);
    Some(*scores)
}
