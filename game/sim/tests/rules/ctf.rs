//! Capture the flag.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::FlagEventKind::*;
use cinderkeep_sim::tuning::{ctf::*, match_phases::OVERTIME_S};
use cinderkeep_sim::{Flag, FlagEventKind, FlagState, MatchRules, Mode, Outcome, Phase, Team};

const RED_X: f32 = 10.0;
const BLUE_X: f32 = 50.0;
const LAVA_X: f32 = 40.5;
const RED: usize = 0;
const BLUE: usize = 1;

fn two_sides(rules: MatchRules, hz: u32) -> Arena {
    let stands = [("flag", "red", Vec2::new(RED_X, FLOOR)), ("flag", "blue", Vec2::new(BLUE_X, FLOOR))];
    let game = room_holding(|x, y| if (39..42).contains(&x) && y == 39 { '^' } else { ' ' }, &stands);
    let arena = Arena::on_floor(game.with_rules(MatchRules { mode: Mode::Ctf, ..rules }), hz, &[20.0, 30.0]);
    assert_eq!([RED, BLUE].map(|it| arena.session(it).team), [Team::Red, Team::Blue]);
    arena
}

fn visit(arena: &mut Arena, player: usize, xs: &[f32]) {
    for x in xs {
        arena.place(player, *x, FLOOR);
        arena.step(&[]);
    }
}

/// Kills `player` high above `x`, where their flag then drops.
fn kill_above(arena: &mut Arena, player: usize, x: f32) {
    arena.place(player, x, FLOOR - 8.0);
    arena.step(&[]);
    arena.remove_character(player);
    arena.step(&[]);
}

fn kinds(arena: &Arena) -> Vec<FlagEventKind> {
    arena.events.flags.iter().map(|it| it.kind).collect()
}

fn flag(arena: &Arena, team: Team) -> Flag {
    *Flag::all(arena.server.world()).find(|it| it.team == team).unwrap()
}

#[test]
fn a_flag_that_is_carried_to_the_own_stand_scores_and_goes_back() {
    let mut arena = two_sides(MatchRules::default(), 60);
    visit(&mut arena, RED, &[RED_X, BLUE_X, 25.0]);
    assert_eq!(flag(&arena, Team::Blue).carrier(), Some(arena.id(RED)));
    assert_eq!(flag(&arena, Team::Blue).position(), arena.character(RED).position);
    visit(&mut arena, RED, &[RED_X, RED_X]);
    assert_eq!((kinds(&arena), arena.match_state().scores), (vec![Taken, Captured], [1, 0, 0, 0]));
    assert_eq!(
        (flag(&arena, Team::Blue).state, arena.session(RED).score),
        (FlagState::AtStand, CAPTURE_SCORE)
    );
}

#[test]
fn nothing_scores_until_the_own_flag_is_back() {
    let mut arena = two_sides(MatchRules::default(), 60);
    visit(&mut arena, BLUE, &[RED_X, 25.0]);
    visit(&mut arena, RED, &[BLUE_X, RED_X]);
    kill_above(&mut arena, BLUE, 25.0);
    arena.play(1.0, &[]);
    assert_eq!(arena.match_state().scores, [0; 4]);
    visit(&mut arena, RED, &[25.0, RED_X]);
    assert_eq!(kinds(&arena), [Taken, Taken, Dropped, Returned, Captured]);
    assert_eq!(arena.session(RED).score, RETURN_SCORE + CAPTURE_SCORE);
}

#[test]
fn a_dropped_flag_falls_to_the_floor_can_be_taken_again_and_returns_in_time() {
    for hz in RATES_HZ {
        let mut arena = two_sides(MatchRules::default(), hz);
        visit(&mut arena, RED, &[BLUE_X]);
        kill_above(&mut arena, RED, 25.0);
        arena.play(1.0, &[]);
        assert_eq!(flag(&arena, Team::Blue).position(), Vec2::new(25.0, FLOOR - HALF.y));
        visit(&mut arena, RED, &[25.0]);
        kill_above(&mut arena, RED, 25.0);
        assert_near(
            arena.play_until(&[], |it| flag(it, Team::Blue).state == FlagState::AtStand),
            RETURN_S,
            0.1,
            hz,
        );
        assert_eq!(kinds(&arena), [Taken, Dropped, Taken, Dropped, Returned]);
    }
}

#[test]
fn a_flag_that_falls_into_lava_returns_at_once() {
    let mut arena = two_sides(MatchRules::default(), 20);
    visit(&mut arena, RED, &[BLUE_X]);
    kill_above(&mut arena, RED, LAVA_X);
    arena.play(1.0, &[]);
    assert_eq!((kinds(&arena), arena.events.flags[2].player), (vec![Taken, Dropped, Returned], None));
}

#[test]
fn a_kill_counts_for_the_player_and_not_for_the_side() {
    let mut arena = two_sides(MatchRules::default(), 60);
    arena.change(BLUE, |it| it.health = 1);
    arena.step(&[fire(TAP, arena.character(BLUE).position)]);
    assert_eq!((arena.session(RED).score, arena.match_state().scores), (1, [0; 4]));
}

#[test]
fn a_flag_that_was_taken_in_the_warm_up_is_back_when_the_match_begins() {
    let mut arena = two_sides(MatchRules { warm_up_s: Some(2), ..MatchRules::default() }, 60);
    visit(&mut arena, RED, &[BLUE_X]);
    arena.play(3.0, &[]);
    assert!(Flag::all(arena.server.world()).map(|it| it.state).eq([FlagState::AtStand; 2]));
    assert_eq!(kinds(&arena), [Taken]);
}

#[test]
fn level_scores_lead_to_overtime_which_the_next_capture_or_its_own_limit_ends() {
    for (captures, outcome) in [(true, Outcome::Team(Team::Blue)), (false, Outcome::Draw)] {
        let mut arena = two_sides(
            MatchRules { time_limit_s: Some(2), score_limit: Some(5), ..MatchRules::default() },
            20,
        );
        arena.play(OVERTIME_S, &[]);
        assert!(arena.match_state().is_overtime && arena.match_state().phase == Phase::Playing);
        match captures {
            true => visit(&mut arena, BLUE, &[RED_X, BLUE_X]),
            false => arena.play(2.5, &[]),
        }
        assert_eq!(arena.match_state().outcome, Some(outcome));
    }
}

#[test]
fn the_leader_wins_at_the_time_limit_with_no_overtime() {
    let mut arena = two_sides(MatchRules { time_limit_s: Some(2), ..MatchRules::default() }, 20);
    visit(&mut arena, RED, &[BLUE_X, RED_X]);
    arena.play(2.5, &[]);
    assert_eq!(
        (arena.match_state().outcome, arena.match_state().is_overtime),
        (Some(Outcome::Team(Team::Red)), false)
    );
}
