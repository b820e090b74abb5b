//! Whole matches on the built-in maps.

use crate::arena::*;
use crate::bot_match::*;
use crate::stuck::{STUCK_S, StuckTimer, longest_stuck};
use cinderkeep_sim::{Cause, Cinderkeep, MatchRules, Mode, Skill, WeaponKind};

/// A match of two bots of each skill, or six on a large map, in which none may be stuck and fights must happen.
fn active_match(game: &Cinderkeep, hz: u32, minutes: f32) -> Events {
    let (name, skills) = (game.map().name(), Skill::ALL.repeat(if game.map().width() > 100 { 6 } else { 2 }));
    let mut sim = BotMatch::of(game, hz, &skills, 1);
    let StuckTimer { longest_s, place, .. } = longest_stuck(&mut sim, skills.len(), minutes * 60.0);
    let kills = &sim.arena.events.kills;
    let per_minute = kills.len() as f32 / minutes;
    println!("{name} at {hz} Hz: still for {longest_s:.1} s at most, {per_minute:.1} kills a minute");
    assert!(longest_s <= STUCK_S, "stuck for {longest_s} s near {place} on {name} at {hz} Hz");
    assert!(per_minute >= 10.0, "{per_minute} kills a minute on {name} at {hz} Hz");
    let suicides = kills.iter().filter(|kill| kill.killer.is_none()).count();
    assert!(suicides * 20 <= kills.len(), "{suicides} of {} deaths on {name} were their own", kills.len());
    sim.arena.events
}

#[test]
fn in_ten_minutes_on_every_map_no_bot_is_stuck_and_every_weapon_has_from_5_to_40_percent_of_the_kills() {
    let weapons = Vec::from_iter(WeaponKind::ALL.map(Cause::Weapon).into_iter().chain([Cause::Sword]));
    let mut uneven = Vec::new();
    for game in built_in_games() {
        let Events { kills, hook_impacts, .. } = active_match(&game, 60, 10.0);
        let share = |cause: &Cause| {
            100.0 * kills.iter().filter(|it| it.cause == *cause).count() as f32 / kills.len() as f32
        };
        let shares = Vec::from_iter(weapons.iter().map(share));
        let hooks = hook_impacts.iter().filter(|it| it.has_caught).count();
        println!(
            "  rifle, scattergun, lance, firebomb, sword: {shares:.0?}; kegs {:.0}; {hooks} hooks",
            share(&Cause::Keg)
        );
        assert!(hooks >= 50, "{hooks} hooks caught on {:?}", game.map());
        uneven
            .extend(shares.iter().any(|it| !(5.0..=40.0).contains(it)).then(|| (game.map().clone(), shares)));
    }
    assert_eq!(uneven, []);
}

#[test]
fn bots_move_and_kill_at_the_lowest_and_highest_tick_rates() {
    for game in built_in_games() {
        active_match(&game, 20, 3.0);
        active_match(&game, 128, 3.0);
    }
}

#[test]
fn in_a_team_match_both_sides_score_and_no_bot_is_stuck() {
    let game = keep().with_rules(MatchRules { mode: Mode::Teams, ..MatchRules::default() });
    let mut sim = BotMatch::of(&game, 60, &[Skill::Normal; 6], 1);
    assert!(longest_stuck(&mut sim, 6, 120.0).longest_s <= STUCK_S);
    let match_state = sim.arena.match_state();
    assert!(match_state.scores[0].min(match_state.scores[1]) >= 10, "{match_state:?}");
}

/// Its bots share the work on their local graphs, so more bots get smaller graphs.
#[test]
fn forty_eight_bots_on_citadel_keep_moving_and_find_each_other() {
    let mut sim = BotMatch::of(&Cinderkeep::on_built_in("citadel").unwrap(), 60, &Skill::ALL.repeat(16), 1);
    let StuckTimer { longest_s, place, .. } = longest_stuck(&mut sim, 48, 120.0);
    assert!(longest_s <= STUCK_S, "stuck for {longest_s} s near {place}");
    assert!(sim.arena.events.kills.len() >= 5);
}

#[test]
fn a_bot_walled_into_a_cell_counts_as_stuck() {
    let cell = room(|x, y| if x == 10 || x == 15 || y == 33 { '#' } else { ' ' });
    let mut sim = BotMatch::new(Arena::on_floor(cell, 60, &[12.0]), &[Skill::Hard], 1);
    assert!(longest_stuck(&mut sim, 1, 6.0).longest_s > STUCK_S);
}

/// How many of ten seeded matches to five points the first skill wins.
fn wins(game: &Cinderkeep, skills: [Skill; 2]) -> usize {
    let is_won = |seed: &u64| {
        let mut sim = BotMatch::of(game, 60, &skills, *seed);
        let score = |sim: &BotMatch, player| sim.arena.session(player).score;
        assert!(sim.play_until(480.0, |sim| score(sim, 0).max(score(sim, 1)) >= 5), "nobody won");
        score(&sim, 0) > score(&sim, 1)
    };
    let wins = (0..10).filter(is_won).count();
    println!("{}: {} beats {} in {wins} of 10", game.map().name(), skills[0], skills[1]);
    wins
}

#[test]
fn hard_beats_easy_in_nine_of_ten_matches_on_every_map() {
    for game in built_in_games() {
        assert!(wins(&game, [Skill::Hard, Skill::Easy]) >= 9);
    }
}

#[test]
fn normal_is_between_the_other_skills() {
    assert!(wins(&keep(), [Skill::Hard, Skill::Normal]) >= 7);
    assert!(wins(&keep(), [Skill::Normal, Skill::Easy]) >= 7);
}
