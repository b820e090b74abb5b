//! What a death is worth.

use super::{Context, sessions::session_of};
use crate::tuning::life;
use crate::{Round, Team};
use cinderkeep_engine::PlayerId;

pub(super) fn count_death(context: &mut Context<'_>, killer: Option<PlayerId>, victim: PlayerId) {
    if let Some(session) = session_of(context, victim) {
        session.deaths = session.deaths.saturating_add(1);
    }
    let (player, points) = killer.map_or((victim, life::OWN_DEATH_SCORE), |it| (it, life::KILL_SCORE));
    let Some(session) = session_of(context, player) else { return };
    session.kills = session.kills.saturating_add(killer.is_some().into());
    session.score = session.score.saturating_add(points);

    let team = session.team;
    let round = context.world().iter::<Round>().next().map(|(id, _)| id);
    let score = match (round.and_then(|id| context.get_mut(id)), team) {
        (Some(round), Team::Red) => &mut round.red_score,
        (Some(round), Team::Blue) => &mut round.blue_score,
        _ => return,
    };
    *score = score.saturating_add(points);
}
