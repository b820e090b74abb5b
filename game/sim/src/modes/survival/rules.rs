//! Starts and ends rounds, and raises the lava.

use super::{Survival, SurvivalPhase, watching};
use crate::modes::ModeRules;
use crate::rules::{Context, despawn_all, hazards, ids_where, match_phases, scores, sessions::people};
use crate::tuning::{
    hazard::GRACE_TILES,
    life::{EARLY_RESPAWN_S, RESPAWN_S},
    survival::*,
    view::SPAWN_NOTICE_S,
};
use crate::{Cause, Few, MatchState, Outcome, Phase, PlayerCharacter, PlayerSession, Team};
use cinderkeep_engine::{PlayerId, Schema, World};

const _: () =
    assert!(SPAWNING_S < RESPAWN_S - EARLY_RESPAWN_S + SPAWN_NOTICE_S, "it would allow a second life");

pub(super) struct SurvivalRules;

impl ModeRules for SurvivalRules {
    fn declare(&self, schema: &mut Schema) {
        schema.object::<Survival>();
    }

    fn start(&self, context: &mut Context<'_>) {
        despawn_all::<Survival>(context);
        // Nobody spawns in this tick, since a round that starts in the next would spawn them again.
        let phase = SurvivalPhase::RoundOver { outcome: Outcome::Draw, until: context.tick() };
        context.spawn(Survival { phase, ..Survival::default() });
    }

    fn tick(&self, context: &mut Context<'_>) {
        let Some((id, &(mut survival))) = context.world().iter::<Survival>().next() else { return };
        match MatchState::of(context.world()).map(|match_state| match_state.phase) {
            Some(Phase::Playing) => advance(context, &mut survival),
            Some(Phase::WarmUp) => survival = Survival::default(),
            Some(Phase::Result) | None => {}
        }
        context.get_mut(id).into_iter().for_each(|it| *it = survival);
        if !self.allows_spawns(context.world()) {
            watching::choose_targets(context);
        }
    }

    fn allows_spawns(&self, world: &World) -> bool {
        Survival::of(world)
            .is_none_or(|it| matches!(it.phase, SurvivalPhase::Waiting | SurvivalPhase::Spawning { .. }))
    }
}

fn advance(context: &mut Context<'_>, survival: &mut Survival) {
    let (now, world) = (context.tick(), context.world());
    match survival.phase {
        SurvivalPhase::Spawning { until } | SurvivalPhase::RoundOver { until, .. } if now < until => {}
        SurvivalPhase::Waiting | SurvivalPhase::RoundOver { .. } => {
            // A player who has just joined a team match has no side yet.
            let is_placed = |it: &PlayerSession| it.team != Team::None || !context.game().is_team_game();
            let present = world.iter::<PlayerSession>().filter(|(_, it)| !it.is_away && is_placed(it));
            (survival.phase, survival.lava_level) = (SurvivalPhase::Waiting, None);
            if outcome_if_uncontested(present.map(|(_, it)| (it.player, it.team))).is_none() {
                survival.rounds = survival.rounds.saturating_add(1);
                survival.phase = SurvivalPhase::Spawning { until: context.after(SPAWNING_S) };
                match_phases::reset_map(context);
            }
        }
        SurvivalPhase::Spawning { .. } => {
            survival.phase = SurvivalPhase::Fighting { lava_at: context.after(LAVA_DELAY_S) }
        }
        SurvivalPhase::Fighting { lava_at } => {
            let living = world.iter::<PlayerCharacter>().map(|(_, it)| (it.owner, it.team));
            if let Some(outcome) = outcome_if_uncontested(living) {
                survival.phase = SurvivalPhase::RoundOver { outcome, until: context.after(PAUSE_S) };
                award(context, outcome);
            } else if now >= lava_at || are_all_people_watching(world) {
                survival.phase = SurvivalPhase::Fighting { lava_at: lava_at.min(now) };
                raise_lava(context, survival);
            }
        }
    }
}

/// A win for the one player or side among `players`, or a draw if there are none. `None` if there are rivals.
fn outcome_if_uncontested(players: impl Iterator<Item = (PlayerId, Team)>) -> Option<Outcome> {
    let mut contestants = players.map(|(player, team)| match team {
        Team::None => Outcome::Player(player),
        side => Outcome::Team(side),
    });
    let first = contestants.next().unwrap_or(Outcome::Draw);
    contestants.all(|it| it == first).then_some(first)
}

/// The lava then comes at once, so that people do not wait long for bots.
fn are_all_people_watching(world: &World) -> bool {
    let mut present = people(world).filter(|it| !it.is_away).peekable();
    present.peek().is_some() && present.all(|it| it.respawn_at.is_some())
}

/// A player's own score is the number of rounds that they have survived.
fn award(context: &mut Context<'_>, outcome: Outcome) {
    for survivor in context.world().iter::<PlayerCharacter>().map(|(_, it)| it.owner).collect::<Few<_>>() {
        scores::add_to_player(context, survivor, 1);
    }
    if let Outcome::Team(side) = outcome {
        scores::add_to_side(context, side, 1);
    }
}

/// It goes on past the top of the map, since an open map can be stood on.
fn raise_lava(context: &mut Context<'_>, survival: &mut Survival) {
    let (now, height) = (context.tick(), context.game().map().height() as f32);
    let level = survival.lava_level.get_or_insert(height);
    *level -= (height / LAVA_RISE_S).max(LEAST_LAVA_TILES_PER_S) * context.dt();
    for id in
        ids_where(context, |it: &PlayerCharacter| now >= it.next_burn && it.feet().y > *level + GRACE_TILES)
    {
        hazards::burn(context, id, Cause::Lava);
    }
}
