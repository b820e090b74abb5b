//! Warm-up, limits and the result.

use super::{Context, change_all, despawn_all, mechanism};
use crate::tuning::round::RESULT_S;
use crate::{
    Cinderkeep, Mode, Outcome, Phase, Pickup, PlayerCharacter, PlayerSession, Prop, Round, WeaponKind,
};
use cinderkeep_engine::Behaviour;

pub(super) struct Rounds;

impl Behaviour<Cinderkeep> for Rounds {
    type Object = Round;

    fn world_loaded(&self, context: &mut Context<'_>) {
        let round =
            if context.game().terms().warm_up_s.is_some() { Round::default() } else { in_play(context) };
        context.spawn(round);
        clear_scores(context);
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut Round) {
        let (terms, players) = (context.game().terms(), context.world().iter::<PlayerSession>().count());
        let is_short = terms.missing_players(context.world()) > 0;
        match this.phase {
            Phase::WarmUp if is_short => this.ends_at = None,
            Phase::WarmUp if this.has_run_out(context.tick()) => {
                *this = in_play(context);
                level_the_field(context);
            }
            Phase::WarmUp => {
                this.ends_at.get_or_insert(context.after(terms.warm_up_s.unwrap_or_default() as f32));
            }
            // Whoever comes next should not find a match that is nearly over.
            Phase::Playing if players == 0 && terms.warm_up_s.is_some() => *this = Round::default(),
            Phase::Playing => {
                let (best, leader) = standing(context, this);
                let won = terms.score_limit.is_some_and(|limit| i64::from(best) >= limit.into());
                // A quick match is not played out against nobody. The next waits for more people.
                let is_abandoned =
                    terms.least_players.is_some_and(|least| people(context) < least.min(2) as usize);
                if won || is_abandoned || this.has_run_out(context.tick()) {
                    (this.phase, this.outcome) = (Phase::Result, Some(leader));
                    this.ends_at = Some(context.after(RESULT_S));
                }
            }
            Phase::Result => {}
        }
    }
}

fn in_play(context: &Context<'_>) -> Round {
    let ends_at = context.game().terms().time_limit_s.map(|seconds| context.after(seconds as f32));
    Round { phase: Phase::Playing, ends_at, ..Round::default() }
}

/// Those who are away count, since they may be back.
fn people(context: &Context<'_>) -> usize {
    context.world().iter::<PlayerSession>().filter(|(_, it)| !it.is_bot).count()
}

/// The best score, and who would win now.
fn standing(context: &Context<'_>, round: &Round) -> (i32, Outcome) {
    match context.game().terms().mode {
        Mode::Deathmatch => leader(
            context.world().iter::<PlayerSession>().map(|(_, it)| (it.score, Outcome::Player(it.player))),
        ),
        _ => leader(context.game().sides().map(|side| (round.score(side), Outcome::Team(side)))),
    }
}

fn leader(scores: impl IntoIterator<Item = (i32, Outcome)>) -> (i32, Outcome) {
    scores.into_iter().fold((i32::MIN, Outcome::Draw), |best, next| match next.0.cmp(&best.0) {
        std::cmp::Ordering::Less => best,
        std::cmp::Ordering::Equal => (best.0, Outcome::Draw),
        std::cmp::Ordering::Greater => next,
    })
}

/// Nothing that was gained in the warm-up stays.
fn level_the_field(context: &mut Context<'_>) {
    clear_scores(context);
    change_all(context, |pickup: &mut Pickup| pickup.returns_at = None);
    change_all(context, Prop::send_home);
    let now = context.tick();
    change_all(context, |session: &mut PlayerSession| session.respawn_at = session.respawn_at.and(Some(now)));
    despawn_all::<PlayerCharacter>(context);
    WeaponKind::ALL.into_iter().for_each(|kind| mechanism(kind).withdraw(context));
}

fn clear_scores(context: &mut Context<'_>) {
    change_all(context, |it: &mut PlayerSession| (it.score, it.kills, it.deaths) = (0, 0, 0));
}
