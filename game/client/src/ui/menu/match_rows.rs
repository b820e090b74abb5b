//! The rows for bots, limits and weapons, which the Play, Host and Match pages share.

use super::form::Form;
use crate::common::text::{capitalised, clock_time};
use cinderkeep_sim::{MatchRules, Mode, Skill};
use std::ops::RangeInclusive;

pub const MAX_BOTS_OFFERED: u32 = 15;
const SCORE_LIMITS: [u32; 8] = [5, 10, 15, 20, 30, 50, 100, 0];
const TIME_LIMITS_MINUTES: [u32; 8] = [2, 3, 5, 8, 10, 15, 20, 0];

pub fn choose_bots(form: &mut Form, bots: &mut u32, counts: RangeInclusive<u32>) {
    form.choice("Bots", bots, &Vec::from_iter(counts), |&bots| {
        if bots == 0 { "None".into() } else { bots.to_string() }
    });
    form.hint("They play in the seats that people leave free");
}

pub fn choose_skill(form: &mut Form, skill: &mut Skill) {
    form.choice("Skill", skill, &Skill::ALL, |skill| capitalised(&skill.to_string()));
    form.hint(match skill {
        Skill::Easy => "Slow to react, and they often miss",
        Skill::Normal => "A fair fight",
        Skill::Hard => "Like practised players",
    });
}

pub fn choose_weapons(form: &mut Form, is_instagib: &mut bool) {
    form.choice("Weapons", is_instagib, &[false, true], |&it| if it { "Instagib" } else { "All" }.into());
    form.hint(if *is_instagib {
        "Everyone has the lance, and any hit kills"
    } else {
        "Everyone starts with the rifle, and finds the others"
    });
}

/// A limit of 0 is none.
pub fn choose_limits(form: &mut Form, mode: Mode, [score, time]: [&mut Option<u32>; 2]) {
    let usual = MatchRules::standard(mode);
    choose_limit(form, "Score limit", score, usual.score_limit, SCORE_LIMITS, |score| score.to_string());
    form.hint("The first to reach it wins");
    let seconds = TIME_LIMITS_MINUTES.map(|minutes| 60 * minutes);
    choose_limit(form, "Time limit", time, usual.time_limit_s, seconds, |seconds| clock_time(seconds.into()));
    form.hint("When it runs out, the leader wins");
}

/// The mode's standard limit is stored as `None`, so that it changes when the mode does.
fn choose_limit(
    form: &mut Form,
    label: &str,
    limit: &mut Option<u32>,
    usual: Option<u32>,
    options: [u32; 8],
    name: fn(u32) -> String,
) {
    let before = limit.or(usual).unwrap_or(0);
    let mut shown = before;
    form.choice(label, &mut shown, &options, |&value| if value == 0 { "None".into() } else { name(value) });
    if shown != before {
        *limit = Some(shown).filter(|_| Some(shown) != usual);
    }
}
