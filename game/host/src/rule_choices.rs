//! A match's rules as flags, configs and menus give them.

use cinderkeep_sim::{Cinderkeep, MatchRules, Mode, control::Setting};
use std::{fmt::Display, ops::RangeInclusive};

/// A limit of `None` is the mode's usual one, and 0 is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuleChoices {
    pub mode: Mode,
    pub sides: Option<u8>,
    pub score_limit: Option<u32>,
    /// In seconds, as is `warm_up`.
    pub time_limit: Option<u32>,
    pub warm_up: Option<u32>,
    pub people_against_bots: bool,
    pub instagib: bool,
}

impl RuleChoices {
    pub const SIDES: RangeInclusive<u8> = 2..=4;
    pub const SCORES: RangeInclusive<u32> = 0..=1_000_000;
    pub const SECONDS: RangeInclusive<u32> = 0..=24 * 60 * 60;

    pub fn rules(self) -> MatchRules {
        let standard = MatchRules::standard(self.mode);
        let limit =
            |chosen: Option<u32>, standard: Option<u32>| chosen.or(standard).filter(|value| *value > 0);
        MatchRules {
            sides: self.sides,
            score_limit: limit(self.score_limit, standard.score_limit),
            time_limit_s: limit(self.time_limit, standard.time_limit_s),
            warm_up_s: limit(self.warm_up, standard.warm_up_s),
            people_against_bots: self.people_against_bots,
            instagib: self.instagib,
            ..standard
        }
    }
}

/// Checks a setting against the ranges that the flags have.
pub fn check_setting(setting: &Setting) -> Result<(), String> {
    match setting {
        Setting::Sides(Some(sides)) => within(Some(*sides), &RuleChoices::SIDES).map(drop),
        Setting::ScoreLimit(score) => within(Some(*score), &RuleChoices::SCORES).map(drop),
        Setting::TimeLimit(seconds) | Setting::WarmUp(seconds) => {
            within(Some(*seconds), &RuleChoices::SECONDS).map(drop)
        }
        _ => Ok(()),
    }
}

/// A warning for each of `rules` that their mode does not read.
pub fn ignored_rules(rules: MatchRules) -> impl Iterator<Item = String> {
    let MatchRules { mode, sides, people_against_bots, .. } = rules;
    let has_sides =
        || Cinderkeep::on_built_in(mode.default_map()).is_ok_and(|it| it.with_rules(rules).is_team_game());
    let keys = [
        (sides.is_some() && !mode.has_choice_of_sides()).then_some("sides"),
        (people_against_bots && !has_sides()).then_some("people_against_bots"),
    ];
    keys.into_iter().flatten().map(move |key| format!("{key} has no effect in the mode {mode}"))
}

/// `number` if it is in `range`, and otherwise what to write instead.
pub fn within<T: PartialOrd + Display>(number: Option<T>, range: &RangeInclusive<T>) -> Result<T, String> {
    let number = number.filter(|number| range.contains(number));
    number.ok_or_else(|| format!("write a whole number from {} to {}", range.start(), range.end()))
}
