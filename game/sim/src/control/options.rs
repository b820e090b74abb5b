//! The settings that can change while everyone stays.

use crate::{MatchRules, Mode, Skill};
use serde::{Deserialize, Serialize};
use std::{fmt, mem};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchOptions {
    /// The map's name.
    pub map: String,
    pub rules: MatchRules,
    pub bots: u32,
    pub skill: Skill,
}

/// A change to one of the [`MatchOptions`]. A limit of 0 is none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    Map(String),
    Mode(Mode),
    Sides(Option<u8>),
    ScoreLimit(u32),
    /// In seconds, as is `WarmUp`.
    TimeLimit(u32),
    WarmUp(u32),
    PeopleAgainstBots(bool),
    Instagib(bool),
    Bots(u32),
    Skill(Skill),
}

impl MatchOptions {
    pub fn apply(&mut self, setting: &Setting) {
        let (rules, limit) = (&mut self.rules, |value: u32| Some(value).filter(|it| *it > 0));
        match *setting {
            Setting::Map(ref name) => self.map.clone_from(name),
            Setting::Mode(mode) => {
                // A score limit that nobody chose follows the mode.
                if rules.score_limit == MatchRules::standard(rules.mode).score_limit {
                    rules.score_limit = MatchRules::standard(mode).score_limit;
                }
                // The number of sides was chosen for the old mode.
                rules.sides.take_if(|_| mode != rules.mode && rules.mode.has_choice_of_sides());
                rules.mode = mode;
            }
            Setting::Sides(sides) => rules.sides = sides,
            Setting::ScoreLimit(score) => rules.score_limit = limit(score),
            Setting::TimeLimit(seconds) => rules.time_limit_s = limit(seconds),
            // A quick match waits for its players in the warm-up, so it always has one.
            Setting::WarmUp(seconds) => rules.warm_up_s = limit(seconds).or(rules.least_players.and(Some(0))),
            Setting::PeopleAgainstBots(is_on) => rules.people_against_bots = is_on,
            Setting::Instagib(is_on) => rules.instagib = is_on,
            Setting::Bots(bots) => self.bots = bots,
            Setting::Skill(skill) => self.skill = skill,
        }
    }

    #[must_use]
    pub fn with(mut self, settings: &[Setting]) -> Self {
        settings.iter().for_each(|setting| self.apply(setting));
        self
    }

    /// The fewest settings that turn these options into `wanted`, in the order in which to apply them.
    pub fn changes_to(&self, wanted: &Self) -> Vec<Setting> {
        let rules = wanted.rules;
        let all = [
            Setting::Mode(rules.mode),
            Setting::Map(wanted.map.clone()),
            Setting::Sides(rules.sides),
            Setting::PeopleAgainstBots(rules.people_against_bots),
            Setting::Instagib(rules.instagib),
            Setting::ScoreLimit(rules.score_limit.unwrap_or(0)),
            Setting::TimeLimit(rules.time_limit_s.unwrap_or(0)),
            Setting::WarmUp(rules.warm_up_s.unwrap_or(0)),
            Setting::Bots(wanted.bots),
            Setting::Skill(wanted.skill),
        ];
        let mut options = self.clone();
        let makes_a_difference = |setting: &Setting| {
            let before = options.clone();
            options.apply(setting);
            options != before
        };
        all.into_iter().filter(makes_a_difference).collect()
    }
}

impl Setting {
    /// Whether it can take effect only with a new match.
    pub fn needs_new_match(&self) -> bool {
        !matches!(self, Self::Bots(_) | Self::Skill(_))
    }

    pub fn is_of_same_option(&self, other: &Self) -> bool {
        mem::discriminant(self) == mem::discriminant(other)
    }

    /// `settings` in words, with commas between them.
    pub fn list(settings: &[Self]) -> String {
        Vec::from_iter(settings.iter().map(Self::to_string)).join(", ")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map(name) => write!(formatter, "map {name}"),
            Self::Mode(mode) => write!(formatter, "mode {mode}"),
            Self::Sides(None) => write!(formatter, "the usual sides"),
            Self::Sides(Some(sides)) => write!(formatter, "{sides} sides"),
            Self::ScoreLimit(0) => write!(formatter, "no score limit"),
            Self::ScoreLimit(score) => write!(formatter, "score limit {score}"),
            Self::TimeLimit(0) => write!(formatter, "no time limit"),
            Self::TimeLimit(seconds) => write!(formatter, "time limit {}:{:02}", seconds / 60, seconds % 60),
            Self::WarmUp(0) => write!(formatter, "no warm-up"),
            Self::WarmUp(seconds) => write!(formatter, "{seconds} s of warm-up"),
            Self::PeopleAgainstBots(true) => write!(formatter, "people against bots"),
            Self::PeopleAgainstBots(false) => write!(formatter, "mixed teams"),
            Self::Instagib(true) => write!(formatter, "instagib"),
            Self::Instagib(false) => write!(formatter, "no instagib"),
            Self::Bots(0) => write!(formatter, "no bots"),
            Self::Bots(1) => write!(formatter, "1 bot"),
            Self::Bots(bots) => write!(formatter, "{bots} bots"),
            Self::Skill(skill) => write!(formatter, "{skill} bots"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standard() -> MatchOptions {
        MatchOptions {
            map: "keep".into(),
            rules: MatchRules::standard(Mode::Deathmatch),
            ..Default::default()
        }
    }

    #[test]
    fn a_new_mode_brings_its_own_score_limit_unless_one_was_chosen() {
        let teams = [Setting::Mode(Mode::Teams)];
        assert_eq!(standard().with(&teams).rules, MatchRules::standard(Mode::Teams));
        assert_eq!(standard().with(&[Setting::ScoreLimit(7)]).with(&teams).rules.score_limit, Some(7));
    }

    #[test]
    fn the_sides_of_goals_do_not_make_survival_a_team_game() {
        let goals = standard().with(&[Setting::Sides(Some(3)), Setting::Mode(Mode::Goals)]);
        assert_eq!(goals.rules.sides, Some(3));
        assert_eq!(goals.with(&[Setting::Mode(Mode::Survival)]).rules.sides, None);
    }

    #[test]
    fn the_changes_between_two_options_lead_from_one_to_the_other_and_name_nothing_else() {
        for changes in [
            vec![],
            vec![Setting::Mode(Mode::Teams)],
            vec![Setting::Mode(Mode::Teams), Setting::ScoreLimit(20)],
            vec![Setting::Map("spire".into()), Setting::TimeLimit(0), Setting::Bots(3)],
        ] {
            assert_eq!(standard().changes_to(&standard().with(&changes)), changes);
        }
    }
}
