//! What a mode must provide.

use crate::bot::BotPlan;
use crate::rules::{Context, scores::KillScoring};
use crate::{Few, Map, MatchRules, Team};
use cinderkeep_engine::{PlayerId, Schema, World};

pub(crate) struct ModeDefinition {
    pub default_map: &'static str,
    /// `None` if any map will do.
    pub map_requirement: Option<MapRequirement>,
    /// With none, everyone plays alone.
    pub sides: fn(&MatchRules, &Map) -> Few<Team>,
    pub has_choice_of_sides: bool,
    pub kill_scoring: KillScoring,
    pub score_limit: u32,
    /// Whether a match that is level at the time limit goes on until someone leads.
    pub has_overtime: bool,
    pub rules: &'static dyn ModeRules,
    pub bot_plan: &'static dyn BotPlan,
}

pub(crate) struct MapRequirement {
    /// As error messages name it.
    pub what: &'static str,
    pub is_met_by: fn(&Map) -> bool,
}

/// What a mode adds to the shared rules. Only the authority calls `start` and `tick`.
pub(crate) trait ModeRules: Sync {
    /// Declares its networked types. It is called whichever mode is played.
    fn declare(&self, _: &mut Schema) {}

    /// Called when a map has loaded, and again when the warm-up ends.
    fn start(&self, _: &mut Context<'_>) {}

    /// Runs once characters and props have moved and taken damage, and before the limits are checked.
    fn tick(&self, _: &mut Context<'_>) {}

    fn allows_spawns(&self, _: &World) -> bool {
        true
    }

    /// Whether `player` carries something that scores.
    fn is_carrier(&self, _: &World, _player: PlayerId) -> bool {
        false
    }
}

/// For a mode that the shared rules cover.
pub(crate) struct NoRules;

impl ModeRules for NoRules {}
