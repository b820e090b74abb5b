//! Warm-up, limits and the result.

use super::{Context, despawn_all, mechanism, pickups, resuming, sessions::people};
use crate::state::KegRespawn;
use crate::tuning::match_phases::{OVERTIME_S, RESULT_S};
use crate::{Cinderkeep, MatchState, Outcome, Phase, PlayerCharacter, PlayerSession, Prop, WeaponKind};
use cinderkeep_engine::Behaviour;

pub(super) struct MatchPhases;

impl Behaviour<Cinderkeep> for MatchPhases {
    type Object = MatchState;

    fn world_loaded(&self, context: &mut Context<'_>) {
        let has_warm_up = context.game().rules().warm_up_s.is_some() && !resuming::is_resuming_play(context);
        let match_state = if has_warm_up { MatchState::default() } else { in_play(context) };
        context.spawn(match_state);
        start_match(context);
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut MatchState) {
        let (rules, players) = (context.game().rules(), context.world().iter::<PlayerSession>().count());
        let lacks_players = rules.missing_players(context.world()) > 0;
        match this.phase {
            Phase::WarmUp if lacks_players => this.ends_at = None,
            Phase::WarmUp if this.has_run_out(context.tick()) => {
                *this = in_play(context);
                start_match(context);
                reset_map(context);
            }
            Phase::WarmUp => {
                this.ends_at.get_or_insert(context.after(rules.warm_up_s.unwrap_or_default() as f32));
            }
            // Reset an empty match, so that the next player does not join one that is nearly over.
            Phase::Playing if players == 0 && rules.warm_up_s.is_some() => *this = MatchState::default(),
            Phase::Playing => {
                let (best, leader) = current_leader(context, this);
                let won = rules.score_limit.is_some_and(|limit| i64::from(best) >= limit.into());
                // A quick match ends when no opponent is left. The next one waits for more people.
                // Players who are away count, since they may return.
                let is_abandoned = rules
                    .least_players
                    .is_some_and(|least| people(context.world()).count() < least.min(2) as usize);
                let (is_level, has_run_out) = (leader == Outcome::Draw, this.has_run_out(context.tick()));
                if has_run_out && is_level && context.game().mode().has_overtime && !this.is_overtime {
                    (this.is_overtime, this.ends_at) = (true, Some(context.after(OVERTIME_S)));
                } else if won || is_abandoned || has_run_out || this.is_overtime && !is_level {
                    (this.phase, this.outcome) = (Phase::Result, Some(leader));
                    this.ends_at = Some(context.after(RESULT_S));
                }
            }
            Phase::Result => {}
        }
    }
}

fn in_play(context: &Context<'_>) -> MatchState {
    let ends_at = context.game().rules().time_limit_s.map(|seconds| context.after(seconds as f32));
    MatchState { phase: Phase::Playing, ends_at, ..MatchState::default() }
}

/// The best score, and who would win now.
fn current_leader(context: &Context<'_>, match_state: &MatchState) -> (i32, Outcome) {
    if context.game().is_team_game() {
        return leader(context.game().sides().map(|side| (match_state.score(side), Outcome::Team(side))));
    }
    leader(context.world().iter::<PlayerSession>().map(|(_, it)| (it.score, Outcome::Player(it.player))))
}

fn leader(scores: impl IntoIterator<Item = (i32, Outcome)>) -> (i32, Outcome) {
    scores.into_iter().fold((i32::MIN, Outcome::Draw), |best, next| match next.0.cmp(&best.0) {
        std::cmp::Ordering::Less => best,
        std::cmp::Ordering::Equal => (best.0, Outcome::Draw),
        std::cmp::Ordering::Greater => next,
    })
}

/// Puts pickups and props back, and respawns everyone.
pub(crate) fn reset_map(context: &mut Context<'_>) {
    pickups::reset(context);
    context.for_each_mut(|_, prop: &mut Prop| prop.send_home());
    let now = context.tick();
    context.for_each_mut(|_, keg: &mut KegRespawn| keg.due = now);
    context.for_each_mut(|_, session: &mut PlayerSession| {
        session.respawn_at = session.respawn_at.and(Some(now))
    });
    despawn_all::<PlayerCharacter>(context);
    WeaponKind::ALL.into_iter().for_each(|kind| mechanism(kind).despawn_projectiles(context));
}

fn start_match(context: &mut Context<'_>) {
    context.for_each_mut(|_, it: &mut PlayerSession| (it.score, it.kills, it.deaths) = (0, 0, 0));
    context.game().mode().rules.start(context);
}
