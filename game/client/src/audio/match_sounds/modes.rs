//! The sounds of goals, flags and rounds of survival.

use super::collector::SoundCollector;
use crate::common::players::{has_won, own_session};
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::{FlagEvent, FlagEventKind, MatchState, Scored, Survival, SurvivalPhase};

pub fn attach(watch: &mut Watch<SoundCollector>) {
    watch.on_event(hear_goal).on_event(hear_flag);
    watch.on_change(Survival::PHASE, |collector, change| match change.new {
        // The start and the end of the match have their own sounds.
        SurvivalPhase::Spawning { .. } if change.object.rounds > 1 => {
            collector.play_centred(Sound::RoundStart)
        }
        SurvivalPhase::RoundOver { outcome, .. } if !MatchState::is_decided(change.scene.world()) => {
            collector.play_centred(if has_won(outcome, change.scene) {
                Sound::GoalFor
            } else {
                Sound::GoalElsewhere
            });
        }
        _ => {}
    });
    watch.on_change(Survival::LAVA_LEVEL, |collector, change| {
        if change.previous.is_none() {
            collector.play_centred(Sound::Alarm);
        }
    });
    watch.on_change(MatchState::IS_OVERTIME, |collector, change| {
        if change.new {
            collector.play_centred(Sound::Alarm);
        }
    });
}

fn hear_goal(collector: &mut SoundCollector, scored: &Scored, scene: &Scene) {
    collector.play_centred(match own_session(scene).map(|session| session.team) {
        Some(side) if side == scored.team => Sound::GoalFor,
        Some(side) if side == scored.against => Sound::GoalAgainst,
        _ => Sound::GoalElsewhere,
    });
}

fn hear_flag(collector: &mut SoundCollector, event: &FlagEvent, scene: &Scene) {
    let is_own = own_session(scene).is_some_and(|session| session.team == event.team);
    collector.play_centred(match (event.kind, is_own) {
        (FlagEventKind::Taken, true) => Sound::Alarm,
        (FlagEventKind::Taken, false) => Sound::WeaponPickup,
        (FlagEventKind::Dropped, _) => Sound::CrateKnock,
        (FlagEventKind::Returned, _) => Sound::PickupReturn,
        (FlagEventKind::Captured, true) => Sound::GoalAgainst,
        (FlagEventKind::Captured, false) => Sound::GoalFor,
    });
}
